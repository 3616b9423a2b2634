// A machine's weights over given reduced vectors. Those that are nearest in feature space are right everywhere, but only
// roughly. They are corrected by least squares on rows like those that the model will meet.
import { kernelMatrix } from "@svmface/kernel";
import { pickVectors, type Vectors, type WeightedSum } from "@svmface/kernel/internal";
import type { Machine } from "@svmface/smo";
import { widen } from "@svmface/smo/internal";
import { addScaled, dot } from "../algebra.js";
import { extend, weightsOf } from "../basis.js";
import { assess } from "../joint.js";
import type { Machines } from "./machines.js";
import type { Placement } from "./start.js";

/** The cost of a correction, beside that of the same error on one row. */
const RIDGE = 0.01;
/** More rows than this for each weight take time and change little. */
const ROWS_PER_WEIGHT = 20;
const FEW_ROWS = 4000;

/** Scaled rows, with the value that the machine has on each. */
export interface Examples {
  readonly rows: Vectors;
  readonly values: Float64Array;
}

/** Some of the rows, and how much each counts. A classifier's error matters less the further a row is from its boundary. */
function chooseRows({ classCount, random }: Machines, values: Float64Array, wanted: number) {
  const importance = values.map((value) => (classCount > 0 ? 1 / (1 + value * value) ** 2 : 1));
  const least = importance.reduce((sum, each) => sum + each, 0) / wanted;
  // A row that counts for less than that is taken by chance, and then stands for those that were not.
  const chosen = [...values.keys()].filter((row) => random.uniform() * least < importance[row]);
  return { chosen, scales: Float32Array.from(chosen, (row) => Math.sqrt(Math.max(importance[row], least))) };
}

export function fitMachine(
  machines: Machines,
  { points, usedBy }: Placement,
  machine: Machine,
  { rows, values }: Examples,
): WeightedSum {
  if (machine.support.length === 0) return machine;
  const { kernel } = machines;
  const support = usedBy(machine);
  const own = Array.from(support, (i) => points[i]);
  const weights = weightsOf(machines.withGoal(machine, (goal) => assess(goal, [], own)).basis);

  const { chosen, scales } = chooseRows(machines, values, Math.max(FEW_ROWS, ROWS_PER_WEIGHT * own.length));
  const { data } = kernelMatrix(
    kernel,
    widen(machines.fromPoints(own), rows.shape[1]),
    pickVectors(rows, chosen),
  );
  const columns = own.map((_, j) => scales.map((scale, i) => scale * data[j * scales.length + i]));
  const errors = Float64Array.from(chosen, (row, i) => scales[i] * (values[row] - machine.bias));
  for (const [j, column] of columns.entries()) addScaled(errors, -weights[j], column);
  const candidates = [...columns, scales].map((point) => ({ point, projection: dot(point, errors) }));
  const corrections = weightsOf(extend([], candidates, { product: dot, ridge: RIDGE }));
  return {
    support,
    weights: weights.map((weight, j) => weight + corrections[j]),
    bias: machine.bias + corrections[own.length],
  };
}
