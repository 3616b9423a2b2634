// The machines of a whole model, as sums of Gaussians over one set of points.
import { createRandom, type GaussianKernel, type Random } from "@svmface/kernel";
import { sumAt, type WeightedSum } from "@svmface/kernel/internal";
import type { Machine, SvmModel } from "@svmface/smo";
import { type Packed, packedOf, sidesIn } from "@svmface/smo/internal";
import { fieldModule, type Point } from "../field.js";
import { checkedRows, createFrame, type Frame } from "../frame.js";
import { createGoal, type Goal } from "../target.js";

type Terms = Pick<WeightedSum, "support" | "weights">;

export interface Machines extends Frame, Packed {
  readonly kernel: GaussianKernel;
  /** The support vectors. */
  readonly points: readonly Point[];
  readonly random: Random;
  readonly count: number;
  at(index: number): Machine;
  /** Runs `work` on a sum over the support vectors. */
  withGoal<Result>(terms: Terms, work: (goal: Goal) => Result): Result;
}

export function prepareMachines(model: SvmModel, kernel: GaussianKernel, seed = 0): Machines {
  const packed = packedOf(model);
  const rows = checkedRows(model.vectors, "support vectors");
  const frame = createFrame(kernel, rows);
  const points = frame.toPoints(rows, "support vectors");
  const workspace = fieldModule.instantiate();
  const sidesOf = sidesIn(packed);
  return {
    ...frame,
    ...packed,
    kernel,
    points,
    random: createRandom(seed),
    count: packed.sums.biases.length,
    at: (index) => ({ ...sidesOf(index), ...sumAt(packed.sums, index) }),
    withGoal: ({ support, weights }, work) =>
      workspace.scoped(() =>
        work(
          createGoal(
            workspace,
            Array.from(support, (row) => points[row]),
            weights,
          ),
        ),
      ),
  };
}
