import { checkKernel } from "./check-kernel.js";
import { centreOf, normsAbout } from "./distance.js";
import { isSparse } from "./matrix.js";
import type { Kernel } from "./types.js";
import { range, type Vectors, valuesOf } from "./vectors.js";
import type { Format } from "./wasm.js";

/** A kernel, or the squared distance itself. */
export type Measure = Kernel | { readonly type: "distance" };

/** Which computed distances may have lost too much to cancellation: see repair.ts. */
interface Doubt {
  /** A query up to this squared distance from the centre has none. */
  readonly safeNorm: number;
  /** Beyond that, they are those up to `horizon` + `share` · the query's norm. */
  readonly horizon: number;
  readonly share: number;
}

/** How to compute a measure on certain data. */
export interface Plan {
  readonly measure: Measure;
  /** What the dot products are computed from. */
  readonly input: Format;
  /** What the results are. */
  readonly output: 4 | 8;
  /** Whether to go through an index of the values that are not 0. */
  readonly indexed: boolean;
  /** Subtracted from floats, so that x·x − 2x·z + z·z does not cancel. */
  readonly centre?: Float64Array;
  readonly doubt: Doubt;
  /** If given, the rows are multiplied by this and taken as 16-bit integers: see shorts.ts. */
  readonly shortScale?: number;
  /** Columns that belong to the same parts, so that overlapping parts share their dot products. */
  readonly groups: readonly Int32Array[];
  /** The groups of each part. Any other kernel has one part of one group. */
  readonly parts: readonly (readonly number[])[];
}

/** Up to here, twice a dot product of bytes fits in 32 bits. */
const MAX_BYTE_COLUMNS = 16384;
/** Below this share of filled cells, an index beats SIMD on dense rows. */
const SPARSE_DENSITY = 1 / 32;
/** The usual error of a distance, as a share of its rows' norms, in each float format. */
const ROUNDING = { 4: 1e-7, 8: 2e-16 };
/** No use needs kernel values more exact than this. */
const LEAST_TOLERANCE = 1e-10;
/** Where gamma · distance passes this, a Gaussian is 0 to any tolerance. */
const VANISHING = 40;
/** Float32 is still the faster format if this share of the rows needs repairs. */
const REPAIRED_SHARE = 1 / 64;
const NO_DOUBT: Doubt = { safeNorm: Infinity, horizon: 0, share: 0 };

function groupColumns(parts: readonly (readonly number[])[]): Pick<Plan, "groups" | "parts"> {
  const owners: number[][] = [];
  parts.forEach((part, i) => {
    for (const column of part) owners[column] = [...(owners[column] ?? []), i];
  });
  const groups = new Map<string, number[]>();
  const groupsOfPart = parts.map((): number[] => []);
  owners.forEach((list, column) => {
    const key = list.join();
    if (!groups.has(key)) {
      for (const part of list) groupsOfPart[part].push(groups.size);
      groups.set(key, []);
    }
    groups.get(key)?.push(column);
  });
  return { groups: Array.from(groups.values(), (group) => Int32Array.from(group)), parts: groupsOfPart };
}

/** Whether the measure depends on x − z, and not on x·z. */
export const isRadial = ({ type }: Measure): boolean =>
  type === "gaussian" || type === "parts" || type === "distance";

/** The distance beyond which a Gaussian's value is 0. */
export const horizonOf = (gamma: number): number => VANISHING / gamma;

function doubtOf(measure: Measure, format: 4 | 8, columns: number, tolerance: number): Doubt {
  if (!isRadial(measure)) return NO_DOUBT;
  const rounding = ROUNDING[format];
  // Without a gamma, the tolerance is relative to the distance.
  if (!("gamma" in measure)) return { safeNorm: 0, horizon: 0, share: (4 * rounding) / tolerance };
  return {
    safeNorm: (Math.max(tolerance, LEAST_TOLERANCE) / rounding - 1) / measure.gamma,
    horizon: horizonOf(measure.gamma),
    // No computed distance may hide a near pair, so this is the worst error and not the usual one.
    share: 4 * (columns + 4) * rounding,
  };
}

/** Whether float32 has the range for the rows' distances, and the digits for nearly all of them. */
function fitsFloat32(measure: Measure, norms: Float64Array, { safeNorm }: Doubt): boolean {
  if (!("gamma" in measure)) return norms.every((norm) => norm < 1e30);
  const unsafe = norms.reduce((count, norm) => count + Number(norm > safeNorm), 0);
  return measure.gamma > 1e-25 && measure.gamma < 1e30 && unsafe <= REPAIRED_SHARE * norms.length;
}

/**
 * The fastest way to compare rows with `basis` that keeps the error of a kernel value within about `tolerance`.
 * @param bytes Whether those other rows are bytes.
 */
export function planFor(measure: Measure, basis: Vectors, bytes: boolean, tolerance: number): Plan {
  const [rows, columns] = basis.shape;
  if (measure.type !== "distance") checkKernel(measure, columns);
  const floats = (format: 4 | 8) => ({
    input: format,
    output: format,
    doubt: doubtOf(measure, format, columns, tolerance),
  });
  if (measure.type !== "parts" && isSparse(basis) && basis.values.length < SPARSE_DENSITY * rows * columns) {
    return { measure, indexed: true, groups: [], parts: [], ...floats(8) };
  }
  const layout =
    measure.type === "parts" ? groupColumns(measure.parts) : { groups: [range(0, columns)], parts: [[0]] };
  const common = { measure, indexed: false, ...layout };
  const widest = measure.type === "parts" ? Math.max(...measure.parts.map((part) => part.length)) : columns;
  const rough = isRadial(measure) && ROUNDING[4] <= tolerance;
  if (bytes && valuesOf(basis) instanceof Uint8Array && widest <= MAX_BYTE_COLUMNS) {
    return { ...common, input: 1, output: rough ? 4 : 8, doubt: NO_DOUBT };
  }
  if (!isRadial(measure)) return { ...common, ...floats(8) };
  const centre = centreOf(basis);
  const narrow = rough && fitsFloat32(measure, normsAbout(centre, basis), floats(4).doubt);
  return { ...common, centre, ...floats(narrow ? 4 : 8) };
}
