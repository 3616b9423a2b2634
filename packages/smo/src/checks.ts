import { demand, demandPositive } from "@svmface/checks";
import type { Matrix } from "@svmface/kernel";
import { toVectors, type Vectors } from "@svmface/kernel/internal";
import type { Formulation } from "./formulations.js";
import type { Report, SolverSettings } from "./solve.js";

const TYPES = ["c-svc", "nu-svc", "one-class", "epsilon-svr", "nu-svr"];

/** Checks the options, and fills in their defaults. */
export function toFormulation(options: Partial<Formulation> & SolverSettings): Formulation {
  const { type = "c-svc", C = 1, nu = 0.5, epsilon = 0.1, tolerance, cacheSize, maxIterations } = options;
  demand(TYPES.includes(type), "type", type, `one of ${TYPES.join(", ")}`);
  demandPositive("C", C);
  demand(Number.isFinite(nu) && nu > 0 && nu <= 1, "nu", nu, "above 0 and at most 1");
  demand(Number.isFinite(epsilon) && epsilon >= 0, "epsilon", epsilon, "a finite number from 0 up");
  if (tolerance !== undefined) demandPositive("tolerance", tolerance);
  if (cacheSize !== undefined)
    demand(cacheSize > 0 && cacheSize <= 1024, "cacheSize", cacheSize, "above 0 and at most 1024 (MiB)");
  if (maxIterations !== undefined)
    demand(
      maxIterations >= 1 && Math.floor(maxIterations) === maxIterations,
      "maxIterations",
      maxIterations,
      "a whole number from 1 up",
    );
  return { type, C, nu, epsilon };
}

/** Checks rows to train on. */
export function toTrainingVectors(matrix: Matrix): Vectors {
  const vectors = toVectors(matrix);
  demand(vectors.shape[0] > 0, "The number of rows in vectors", 0, "at least 1");
  demand(vectors.shape[1] > 0, "The number of columns in vectors", 0, "at least 1");
  return vectors;
}

/** Checks that there is one value for each row, and that each `fits`. */
export function checkEach<Value>(
  name: string,
  values: ArrayLike<Value> | undefined,
  rows: number,
  expected: string,
  fits: (value: Value) => boolean,
): asserts values {
  demand(values?.length === rows, `The number of ${name}`, values?.length ?? 0, `${rows}, one for each row`);
  for (let i = 0; i < rows; i++)
    if (!fits(values[i])) demand(false, `Row ${i} of ${name}`, values[i], expected);
}

/** A checked copy of the weights; 1 for each row if there are none. */
export function toExampleWeights(given: ArrayLike<number> | undefined, rows: number): Float64Array {
  if (given === undefined) return new Float64Array(rows).fill(1);
  checkEach(
    "exampleWeights",
    given,
    rows,
    "a finite number from 0 up",
    (weight) => Number.isFinite(weight) && weight >= 0,
  );
  return Float64Array.from(given);
}

export function demandConvergence({ converged, iterations, gap }: Report): void {
  if (converged) return;
  throw new Error(
    `The solver stopped after ${iterations} steps with a KKT gap of ${gap.toPrecision(3)}: scale the data, lower C or raise maxIterations.`,
  );
}
