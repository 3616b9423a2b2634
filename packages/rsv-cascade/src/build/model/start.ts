// The first places of a model's reduced vectors, and the machines that use each of them.
import type { TaskOptions } from "@svmface/kernel";
import { pace, range } from "@svmface/kernel/internal";
import type { Machine } from "@svmface/smo";
import { leastBy } from "../algebra.js";
import { type Basis, gaussian } from "../basis.js";
import type { Point } from "../field.js";
import { addVector } from "../greedy.js";
import { pointsOf } from "../target.js";
import type { Machines } from "./machines.js";

export interface Placement {
  readonly points: readonly Point[];
  /** Which of the points a machine uses, in rising order. */
  usedBy(machine: Machine): Int32Array;
}

/** For each class, the weight that its machines give to each of its support vectors. */
function sumsOfClasses(machines: Machines): Map<number, number>[] {
  const sums = Array.from({ length: machines.classCount }, () => new Map<number, number>());
  for (let index = 0; index < machines.count; index++) {
    const { support, weights, positive, negative } = machines.at(index);
    weights.forEach((weight, k) => {
      const own = sums[weight > 0 ? positive : negative];
      own?.set(support[k], (own.get(support[k]) ?? 0) + Math.abs(weight));
    });
  }
  return sums;
}

/** Divides `size` in proportion to the counts, with at least 1 for each that is not 0. */
function apportion(size: number, counts: readonly number[]): number[] {
  const shares = counts.map((count) => Math.min(1, count));
  const classes = [...counts.keys()];
  for (let given = shares.filter(Boolean).length; given < size; given++)
    shares[leastBy(classes, (c) => -counts[c] / (shares[c] + 0.5))]++;
  return shares;
}

/**
 * With three or more classes, each reduced vector stands for support vectors of one class. A machine for two classes
 * then sums over theirs alone, which keeps it short, and is the only form that a LIBSVM file holds without repeats.
 */
export async function placeVectors(machines: Machines, size: number, task: TaskOptions): Promise<Placement> {
  const { count, random, againstAll } = machines;
  const sums =
    count === 1
      ? [machines.at(0)]
      : sumsOfClasses(machines).map((sum) => ({
          support: Int32Array.from(sum.keys()),
          weights: Float64Array.from(sum.values()),
        }));
  const shares = apportion(
    size,
    sums.map(({ support }) => support.length),
  );
  const points: Point[] = [];
  const groups: Int32Array[] = [];
  for (const [c, sum] of sums.entries()) {
    const own = Array.from(sum.support, (row) => machines.points[row]);
    let basis: Basis = [];
    while (basis.length < shares[c]) {
      await pace(task, "adding reduced vectors", (points.length + basis.length) / size);
      basis = machines.withGoal(sum, (goal) => addVector({ ...goal, points: own, random }, basis));
    }
    groups.push(range(points.length, points.length + basis.length));
    points.push(...pointsOf(basis));
  }
  if (count === 1) return { points, usedBy: () => groups[0] };
  if (!againstAll)
    return {
      points,
      usedBy: ({ negative, positive }) => Int32Array.of(...groups[negative], ...groups[positive]),
    };

  // Against all other classes, a machine needs only those of their vectors that lie nearest to its own support vectors.
  const all = [...points.keys()];
  const nearest = machines.points.map((point) => leastBy(all, (i) => -gaussian(point, points[i])));
  const usedBy = ({ support, positive }: Machine) =>
    Int32Array.from(new Set([...groups[positive], ...support.map((row) => nearest[row])])).sort();
  return { points, usedBy };
}
