import { demand, demandPositive } from "@svmface/checks";
import { isSparse, readRow } from "./matrix.js";
import type { Kernel } from "./types.js";
import { range, type Vectors, valuesOf } from "./vectors.js";
import type { Format } from "./wasm.js";

/** A kernel, or the squared distance itself. */
export type Measure = Kernel | { readonly type: "distance" };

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
  /** Columns that belong to the same parts, so that overlapping parts share their dot products. */
  readonly groups: readonly Int32Array[];
  /** The groups of each part. Any other kernel has one part of one group. */
  readonly parts: readonly (readonly number[])[];
}

/** Up to here, twice a dot product of bytes fits in 32 bits. */
const MAX_BYTE_COLUMNS = 16384;
/** Below this share of filled cells, an index beats SIMD on dense rows. */
const SPARSE_DENSITY = 1 / 32;
const FLOAT32_ERROR = 1e-7;
const CENTRE_SAMPLES = 64;

/** @throws RangeError if the kernel is unknown, or a parameter is out of range for rows of `columns` values. */
export function checkKernel(kernel: Kernel, columns: number): void {
  const types = ["linear", "polynomial", "gaussian", "sigmoid", "parts", "custom"];
  demand(types.includes(kernel?.type), "kernel.type", kernel?.type, `one of ${types.join(", ")}`);
  if (kernel.type === "linear") return;
  if (kernel.type === "custom") {
    demand(typeof kernel.evaluate === "function", "kernel.evaluate", kernel.evaluate, "a function");
    return;
  }
  demandPositive("kernel.gamma", kernel.gamma);
  if (kernel.type === "polynomial" || kernel.type === "sigmoid") {
    demand(Number.isFinite(kernel.offset), "kernel.offset", kernel.offset, "a finite number");
  }
  if (kernel.type === "polynomial") {
    demand(
      kernel.degree >= 0 && kernel.degree === (kernel.degree | 0),
      "kernel.degree",
      kernel.degree,
      "a whole number from 0 up",
    );
  }
  if (kernel.type !== "parts") return;
  demand(kernel.parts?.length > 0, "The number of kernel.parts", kernel.parts?.length, "at least 1");
  kernel.parts.forEach((part, i) => {
    demand(part.length > 0, `The length of kernel.parts[${i}]`, part.length, "at least 1");
    const at = part.findIndex((column) => !(Number.isInteger(column) && column >= 0 && column < columns));
    demand(at < 0, `kernel.parts[${i}][${at}]`, part[at], `a column from 0 to ${columns - 1}`);
  });
}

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

/** The mean of a sample of rows. */
function centreOf(vectors: Vectors): Float64Array {
  const [rows, columns] = vectors.shape;
  const samples = Math.min(rows, CENTRE_SAMPLES);
  const centre = new Float64Array(columns);
  const row = new Float64Array(columns);
  for (let i = 0; i < samples; i++) {
    readRow(vectors, Math.floor((i * rows) / samples), row);
    for (let j = 0; j < columns; j++) centre[j] += row[j] / samples;
  }
  return centre;
}

/** The largest squared distance of a row from the centre. */
function reachOf(vectors: Vectors, centre: Float64Array): number {
  const row = new Float64Array(centre.length);
  let reach = 0;
  for (let i = 0; i < vectors.shape[0]; i++) {
    readRow(vectors, i, row);
    let sum = 0;
    for (let j = 0; j < row.length; j++) sum += (row[j] - centre[j]) ** 2;
    reach = Math.max(reach, sum);
  }
  return reach;
}

/** Whether the measure depends on x − z, and not on x·z. */
export const isRadial = ({ type }: Measure): boolean =>
  type === "gaussian" || type === "parts" || type === "distance";

/**
 * The fastest way to compare rows with `basis` that keeps the error of a kernel value within about `tolerance`.
 * @param bytes Whether those other rows are bytes.
 */
export function planFor(measure: Measure, basis: Vectors, bytes: boolean, tolerance: number): Plan {
  const [rows, columns] = basis.shape;
  if (measure.type !== "distance") checkKernel(measure, columns);
  if (measure.type !== "parts" && isSparse(basis) && basis.values.length < SPARSE_DENSITY * rows * columns) {
    return { measure, input: 8, output: 8, indexed: true, groups: [], parts: [] };
  }
  const layout =
    measure.type === "parts" ? groupColumns(measure.parts) : { groups: [range(0, columns)], parts: [[0]] };
  const common = { measure, indexed: false, ...layout };
  const widest = measure.type === "parts" ? Math.max(...measure.parts.map((part) => part.length)) : columns;
  const rough = isRadial(measure) && FLOAT32_ERROR <= tolerance;
  if (bytes && valuesOf(basis) instanceof Uint8Array && widest <= MAX_BYTE_COLUMNS) {
    return { ...common, input: 1, output: rough ? 4 : 8 };
  }
  if (!isRadial(measure)) return { ...common, input: 8, output: 8 };
  const centre = centreOf(basis);
  const reach = rough && "gamma" in measure ? reachOf(basis, centre) : 0;
  const cancellation = "gamma" in measure ? measure.gamma * reach : 0;
  const fitsFloat32 = reach < 1e30 && !("gamma" in measure && measure.gamma > 1e30);
  const format = rough && fitsFloat32 && FLOAT32_ERROR * (1 + cancellation) <= tolerance ? 4 : 8;
  return { ...common, centre, input: format, output: format };
}
