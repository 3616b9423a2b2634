import { type Matrix, type Rows, rowOf, toRows, wrapRows } from "@svmface/kernel";
import { type Cascade, dimensionOf } from "./cascade.js";
import { checkCascade } from "./check.js";
import { byteGrid, fitGrid, type Grid } from "./grid.js";
import { simd } from "./module.js";
import { packCascade } from "./pack.js";
import { evaluateWindows } from "./windows.js";

const ROWS_AT_ONCE = 256;
/** Squared distances between this many bytes stay below 2³¹, with room for vectors somewhat outside 0…255. */
const MAX_BYTE_DIMENSION = 8192;

/** A cascade's verdict on each row. */
export interface CascadeScores {
  /** The sum at the last stage reached. */
  readonly scores: Float32Array;
  /** The number of stages passed. A row is accepted when that is all of them. */
  readonly depths: Uint16Array;
  /** A row of read-outs for each row; zeros where it was rejected. */
  readonly readouts: Rows<Float32Array>;
}

function chooseGrid(cascade: Cascade, { data }: Rows): Grid {
  const { shape, banks } = cascade;
  const bytes = data instanceof Uint8Array && dimensionOf(shape) <= MAX_BYTE_DIMENSION;
  if (banks.some(({ region }) => region.columns < shape.columns || region.rows < shape.rows)) {
    if (bytes) return byteGrid(cascade);
    throw new TypeError(
      `A cascade over regions takes up to ${MAX_BYTE_DIMENSION} bytes a row, in a Uint8Array.`,
    );
  }
  const nearBytes = (value: number) => Number.isInteger(value) && value >= -256 && value < 512;
  return bytes && banks.every(({ vectors }) => vectors.every(nearBytes))
    ? byteGrid(cascade)
    : fitGrid(cascade);
}

/**
 * Runs a cascade on every row of a matrix.
 * @example
 * const { depths, scores } = evaluateCascade(cascade, windows);
 * const accepted = [...depths].map((depth) => depth === cascade.stages.length);
 * @throws RangeError if the cascade is not valid, or the rows are not of the cascade's dimension, or not finite.
 */
export function evaluateCascade(cascade: Cascade, vectors: Matrix): CascadeScores {
  checkCascade(cascade);
  const rows = toRows(vectors);
  const [count, dimension] = rows.shape;
  if (count > 0 && dimension !== dimensionOf(cascade.shape)) {
    throw new RangeError(
      `The cascade takes ${dimensionOf(cascade.shape)} values a row, but vectors has ${dimension}.`,
    );
  }
  const scores = new Float32Array(count);
  const depths = new Uint16Array(count);
  const width = cascade.readouts.length;
  const readouts = new Float32Array(count * width);
  const grid = chooseGrid(cascade, rows);
  const { shape } = grid.cascade;
  const rowLength = dimensionOf(shape);

  simd.borrow((workspace) => {
    const packed = packCascade(workspace, grid.cascade);
    const address = workspace.zeros(Math.min(count, ROWS_AT_ONCE) * rowLength * 2);
    for (let first = 0; first < count; first += ROWS_AT_ONCE) {
      const length = Math.min(ROWS_AT_ONCE, count - first);
      const cells = workspace.view(Int16Array, address, length * rowLength);
      for (let i = 0; i < length; i++) grid.place(rowOf(rows, first + i), cells, i * rowLength);
      workspace.scoped(() => {
        const stack = { address, columns: shape.columns, rows: length * shape.rows };
        const verdicts = evaluateWindows(workspace, packed, stack, shape.rows);
        scores.set(verdicts.scores, first);
        depths.set(verdicts.depths, first);
        verdicts.accepted.forEach((row, index) => {
          const at = index * verdicts.readoutStride;
          readouts.set(verdicts.readouts.subarray(at, at + width), (first + row) * width);
        });
      });
    }
  });
  const table = wrapRows(readouts, Math.max(1, width));
  return { scores, depths, readouts: table };
}
