// Runs Haar-like vectors on an image's summed-area tables: the vectors are enlarged, and the image is never resampled.

import { checkOptions, demand } from "@svmface/checks";
import {
  type GreyImage,
  integrate,
  joinCorners,
  type Placement,
  packCorners,
  placeWindows,
} from "@svmface/integral-image/internal";
import { defineModule, type Workspace } from "@svmface/simd";
import inlined, { type Exports } from "../wasm/blocks.js";
import { bankSize, type Cascade, type Stage } from "./cascade.js";
import { checkCascade } from "./check.js";
import { allocateSurvivors, BATCH, packStages, valueBytes } from "./stages.js";

const simd = /* @__PURE__ */ defineModule<Exports>(inlined, "useBlockWasm");

/** Supplies the compiled `blocks.wasm`, for runtimes that refuse to compile bytes. */
export const useBlockWasm = (compiled: object): void => simd.use(compiled);

export interface BlockScanOptions {
  /** The sizes of the windows, over that of the cascade. Default: [1]. */
  readonly scales?: readonly number[];
  /** The distance between windows, in the cascade's own pixels; it is rounded to the image's. Default: 1. */
  readonly stride?: number;
}

/** The verdicts on the windows of one scale, row by row. */
export interface BlockScores extends Placement {
  /** The sum at the last stage reached. */
  readonly scores: Float32Array;
  /** The number of stages passed, of those that `blockStages` gives. */
  readonly depths: Uint16Array;
}

/** The stages that come before the cascade's first dense vector. A last stage with hinges is not among them. */
export function blockStages({ shape, banks, stages, hinges = [] }: Cascade): Stage[] {
  let size = 0;
  for (let i = 0; banks[i]?.blocks; i++) size += bankSize(banks[i], shape);
  const plain = hinges.length > 0 ? stages.slice(0, -1) : stages;
  return plain.filter(({ weights }) => weights.length <= size);
}

/** Up to four block vectors: see assembly/blocks.ts. */
interface Group extends ReturnType<typeof joinCorners> {
  readonly members: readonly Float64Array[];
  readonly exponents: Float64Array;
}

const known = /* @__PURE__ */ new WeakMap<Cascade["banks"], Group[]>();

function groupsOf({ shape: { columns: width, rows: height }, banks }: Cascade): Group[] {
  let groups = known.get(banks);
  if (groups) return groups;
  const area = width * height;
  const all: { corners: Float64Array; gamma: number }[] = [];
  for (const { vectors, gamma, blocks } of banks) {
    for (let at = 0; blocks && at < vectors.length; at += area)
      all.push({ corners: packCorners({ data: vectors.subarray(at, at + area), width, height }), gamma });
  }
  groups = [];
  for (let first = 0; first < all.length; first += 4) {
    const four = [0, 1, 2, 3].map((lane) => all[first + lane] ?? { corners: new Float64Array(), gamma: 0 });
    const members = four.map(({ corners }) => corners);
    const exponents = Float64Array.from(four, ({ gamma }) => -gamma / Math.LN2);
    groups.push({ ...joinCorners(members), members, exponents });
  }
  known.set(banks, groups);
  return groups;
}

/** Writes the records that assembly/blocks.ts declares. */
function pack(workspace: Workspace<Exports>, cascade: Cascade, stages: Stage[]): number {
  const putWords = (words: number[]) => workspace.put(Int32Array.from(words));
  const putCorners = (corners: Float64Array) => {
    const address = workspace.put(corners);
    return [address, address + corners.byteLength];
  };
  const { columns: width, rows: height } = cascade.shape;
  const groups = groupsOf(cascade);
  const records = groups.flatMap(({ corners, weights, members, exponents }) => [
    ...putCorners(corners),
    workspace.put(weights),
    putWords(members.flatMap(putCorners)),
    workspace.put(exponents),
    workspace.allocate(32),
  ]);
  return putWords([
    putWords(putCorners(packCorners({ data: new Uint8Array(width * height).fill(1), width, height }))),
    putWords(records),
    groups.length,
    packStages(workspace, stages, (vector) => vector),
    stages.length,
    allocateSurvivors(workspace, workspace.allocate(valueBytes(4 * groups.length))),
    workspace.allocate(BATCH * 48),
  ]);
}

/**
 * Runs a cascade's block stages on every window of a grey image, at each scale. A kernel value is that of the enlarged
 * vector, with the squared distance divided by the growth in area. It takes 17 bytes of memory for each pixel.
 * @example
 * const [small, large] = scanBlocks(cascade, greyImage, { scales: [1, 2] });
 * @throws RangeError if the cascade does not start with block vectors, the image is not grey, or an option is not valid.
 */
export function scanBlocks(
  cascade: Cascade,
  image: GreyImage,
  options: BlockScanOptions = {},
): BlockScores[] {
  checkOptions(options, ["scales", "stride"]);
  checkCascade(cascade);
  const { scales = [1], stride = 1 } = options;
  demand(Array.isArray(scales), "scales", scales, "a list of numbers");
  const stages = blockStages(cascade);
  if (stages.length === 0) throw new RangeError("The cascade does not start with block vectors.");
  if (image.data.byteLength !== image.width * image.height) {
    throw new RangeError(
      `A grey image of ${image.width}×${image.height} cannot have ${image.data.byteLength} bytes.`,
    );
  }
  const { columns, rows } = cascade.shape;
  return simd.borrow((workspace) => {
    const pixels = workspace.put(image.data);
    const [sums, squares] = [false, true].map((squared) => integrate(workspace, pixels, image, squared));
    const record = pack(workspace, cascade, stages);
    return scales.map((scale) =>
      workspace.scoped(() => {
        const placement = placeWindows(image, { width: columns, height: rows }, scale, stride);
        const { width, height, step, across, down } = placement;
        const count = across * down;
        const [scores, depths] = [workspace.allocate(count * 4), workspace.allocate(count * 2)];
        const [rowBytes, growth] = [(image.width + 1) * 8, (width * height) / (columns * rows)];
        if (count > 0)
          workspace.wasm.scan(
            record,
            sums,
            squares,
            rowBytes,
            scale,
            growth,
            step,
            across,
            down,
            scores,
            depths,
          );
        return {
          ...placement,
          scores: workspace.view(Float32Array, scores, count).slice(),
          depths: workspace.view(Uint16Array, depths, count).slice(),
        };
      }),
    );
  });
}
