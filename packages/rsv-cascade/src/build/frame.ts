import { demand, demandCount } from "@svmface/checks";
import { type GaussianKernel, type Matrix, type Rows, rowOf, toRows, wrapRows } from "@svmface/kernel";
import { centreOf, shapeOf, toVectors } from "@svmface/kernel/internal";
import { addScaled } from "./algebra.js";
import { isFar, type Point } from "./field.js";

/** Even sparse vectors are held as dense float32, and this many values take 1 GiB. */
const MAX_VALUES = 2 ** 28;

/** Converts between an SVM's vectors and points. */
export interface Frame {
  /** @throws RangeError, calling them `name`, unless there are vectors, finite and as long as the SVM's. */
  toPoints(vectors: Matrix, name: string): Point[];
  fromPoints(points: readonly Point[]): Rows<Float64Array>;
}

export function checkedRows(matrix: Matrix, name: string): Rows {
  const [count, dimension] = shapeOf(matrix);
  demandCount(`The number of ${name}`, count);
  demand(
    count * dimension <= MAX_VALUES,
    `The size of the ${name}`,
    `${count} × ${dimension}`,
    "at most 2²⁸ values, zeros included",
  );
  return toRows(toVectors(matrix, name));
}

export function createFrame(kernel: GaussianKernel, rows: Rows): Frame {
  const dimension = rows.shape[1];
  // Centred, the points keep their distances in float32 whatever the offset of the data.
  const centre = centreOf(rows);
  const scale = Math.sqrt(kernel.gamma);
  function toPoints(matrix: Matrix, name: string): Point[] {
    const vectors = checkedRows(matrix, name);
    demand(
      vectors.shape[1] === dimension,
      `The length of the ${name}`,
      vectors.shape[1],
      `the SVM's, ${dimension}`,
    );
    return Array.from({ length: vectors.shape[0] }, (_, i) => {
      const row = rowOf(vectors, i);
      const point = new Float64Array(dimension);
      for (let d = 0; d < dimension; d++) point[d] = (row[d] - centre[d]) * scale;
      return isFar(point) ? point : new Float32Array(point);
    });
  }
  const fromPoints = (points: readonly Point[]) => {
    const vectors = wrapRows(new Float64Array(points.length * dimension), dimension);
    for (const [i, point] of points.entries())
      vectors.data.set(addScaled(centre.slice(), 1 / scale, point), i * dimension);
    return vectors;
  };

  return { toPoints, fromPoints };
}
