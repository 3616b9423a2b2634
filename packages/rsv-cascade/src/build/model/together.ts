// Burges's phase 2 for many machines: the shared vectors move so as to minimise the sum of the machines' squared distances.
import type { TaskOptions } from "@svmface/kernel";
import type { Machine } from "@svmface/smo";
import { addScaled, dot } from "../algebra.js";
import { weightsOf } from "../basis.js";
import type { Point } from "../field.js";
import { assess, moveTogether } from "../joint.js";
import type { Machines } from "./machines.js";
import type { Placement } from "./start.js";

/** Only so many machines of each class have a say: those with the most weight, whose classes are the most alike. */
const RIVALS = 8;

function hardestMachines(machines: Machines): Machine[] {
  const { starts, weights } = machines.sums;
  const sizes = Array.from({ length: machines.count }, (_, index) => {
    const own = weights.subarray(starts[index], starts[index + 1]);
    return dot(own, own);
  });
  const taken = new Map<number, number>();
  const take = (side: number) => {
    const before = taken.get(side) ?? 0;
    taken.set(side, before + 1);
    return before < RIVALS;
  };
  const hardest: Machine[] = [];
  for (const index of [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a])) {
    const machine = machines.at(index);
    if (sizes[index] > 0 && [machine.positive, machine.negative].map(take).includes(true))
      hardest.push(machine);
  }
  return hardest;
}

export async function optimiseTogether(
  machines: Machines,
  start: Placement,
  iterations: number,
  task: TaskOptions,
): Promise<Placement> {
  const chosen = hardestMachines(machines).map((machine) => ({ machine, used: start.usedBy(machine) }));

  function assessAll(points: readonly Point[]) {
    const gradients = points.map(({ length }) => new Float64Array(length));
    const squaredWeights = new Float64Array(points.length);
    let value = 0;
    for (const { machine, used } of chosen) {
      const own = machines.withGoal(machine, (goal) =>
        assess(
          goal,
          [],
          Array.from(used, (i) => points[i]),
        ),
      );
      value += own.value;
      weightsOf(own.basis).forEach((weight, k) => {
        addScaled(gradients[used[k]], 1, own.gradients[k]);
        squaredWeights[used[k]] += weight * weight;
      });
    }
    return { points, value, gradients, squaredWeights };
  }

  const weights = assessAll(start.points).squaredWeights.map(Math.sqrt);
  const best = await moveTogether(start.points, weights, assessAll, iterations, task);
  return { ...start, points: best?.points ?? start.points };
}
