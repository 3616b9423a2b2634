// Runs Haar-like vectors on an image's summed-area tables: the vectors are enlarged, and the image is never resampled.

import { checkOptions, demand } from "@svmface/checks";
import {
  type GreyImage,
  integrate,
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

interface BlockVector {
  readonly corners: Float64Array;
  readonly gamma: number;
}

const known = /* @__PURE__ */ new WeakMap<Cascade["banks"], BlockVector[]>();

/** A pattern of ones, followed by the block vectors. */
function vectorsOf({ shape: { columns: width, rows: height }, banks }: Cascade): BlockVector[] {
  let list = known.get(banks);
  if (list) return list;
  const area = width * height;
  list = [{ corners: packCorners({ data: new Uint8Array(area).fill(1), width, height }), gamma: 0 }];
  for (const { vectors, gamma, blocks } of banks) {
    for (let at = 0; blocks && at < vectors.length; at += area) {
      list.push({ corners: packCorners({ data: vectors.subarray(at, at + area), width, height }), gamma });
    }
  }
  known.set(banks, list);
  return list;
}

/** Writes the records that assembly/blocks.ts declares. */
function pack(workspace: Workspace<Exports>, vectors: BlockVector[], stages: Stage[]): number {
  const vectorWords = new Int32Array(vectors.length * 6);
  const exponents = new Float64Array(vectorWords.buffer);
  vectors.forEach(({ corners, gamma }, i) => {
    const address = workspace.put(corners);
    vectorWords.set([address, address + corners.byteLength], i * 6);
    exponents[i * 3 + 1] = -gamma / Math.LN2;
  });
  // A stage may end within a group of four. The rest of that group is multiplied by zero, so it must be finite.
  const values = workspace.zeros(valueBytes(vectors.length));
  const record = Int32Array.of(
    workspace.put(vectorWords),
    vectors.length - 1,
    packStages(workspace, stages, (vector) => vector),
    stages.length,
    allocateSurvivors(workspace, values),
    workspace.allocate(BATCH * 32),
  );
  return workspace.put(record);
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
    const record = pack(workspace, vectorsOf(cascade), stages);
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
