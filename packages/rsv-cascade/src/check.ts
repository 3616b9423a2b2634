import { bankSize, type Cascade, dimensionOf } from "./cascade.js";

/** The most values in a cascade's input, and the most vectors that it may have. */
const LIMITS = { dimension: 2 ** 20, vectors: 2 ** 16 };

const isCount = (value: number, least: number) => Number.isInteger(value) && value >= least;

// `includes` is native, and so fast before anything is compiled.
const isFiniteArray = (values: Float32Array) =>
  ![Number.NaN, Infinity, -Infinity].some((bad) => values.includes(bad));

function findMissingField(cascade: Cascade): string | undefined {
  if (typeof cascade?.shape !== "object" || !cascade.shape) return "a cascade lacks its shape";
  const { banks, stages, readouts, hinges = [] } = cascade;
  for (const [name, list] of Object.entries({ banks, stages, readouts, hinges })) {
    if (!Array.isArray(list) || !list.every(Boolean)) return `a cascade lacks its list of ${name}`;
  }
  const arrays = [
    ...banks.map(({ vectors }) => vectors),
    ...[...stages, ...readouts, ...hinges].map(({ weights }) => weights),
    ...hinges.map(({ gains }) => gains),
  ];
  if (!arrays.every((values) => values instanceof Float32Array)) {
    return "a cascade's vectors and weights are not all Float32Arrays, which do not survive JSON";
  }
  return arrays.every(isFiniteArray) ? undefined : "a vector or a weight is not a finite number";
}

function findBankProblem({ shape, banks }: Cascade): string | undefined {
  const sides = [shape.columns, shape.rows, shape.channels];
  if (!sides.every((side) => isCount(side, 1)) || dimensionOf(shape) > LIMITS.dimension) {
    return `a cascade has the shape ${sides.join("×")}`;
  }
  for (const bank of banks) {
    const { x, y, columns, rows } = bank.region ?? {};
    const whole = isCount(x, 0) && isCount(y, 0) && isCount(columns, 1) && isCount(rows, 1);
    if (!whole || x + columns > shape.columns || y + rows > shape.rows)
      return "a region lies outside its window";
    if (!(bank.gamma > 0 && Number.isFinite(bank.gamma))) return `a kernel has gamma ${bank.gamma}`;
    if (!isCount(bankSize(bank, shape), 1)) return "some vectors do not fit their region";
    if (bank.blocks && columns * rows !== dimensionOf(shape))
      return "some block vectors are not whole grey windows";
  }
  return undefined;
}

function findWeightProblem({ shape, banks, stages, readouts, hinges = [] }: Cascade): string | undefined {
  const size = banks.reduce((sum, bank) => sum + bankSize(bank, shape), 0);
  if (size > LIMITS.vectors) return `a cascade has ${size} vectors, past the limit of ${LIMITS.vectors}`;
  if (stages.length === 0) return "a cascade has no stages";
  for (const { weights, bias } of [...stages, ...readouts, ...hinges]) {
    if (weights.length === 0 || weights.length > size) return "some weights do not fit their vectors";
    if (!Number.isFinite(bias)) return `a sum has the bias ${bias}`;
  }
  if (stages.some(({ weights }, s) => s > 0 && weights.length < stages[s - 1].weights.length))
    return "a stage uses fewer vectors than the one before it";
  if (
    [...readouts, ...hinges].some(({ weights }) => weights.length > stages[stages.length - 1].weights.length)
  )
    return "a read-out or a hinge uses more vectors than the last stage";
  if (hinges.some(({ gains }) => gains.length !== readouts.length + 1))
    return "a hinge's gains do not fit the read-outs";
  if (stages.some(({ threshold }) => typeof threshold !== "number" || Number.isNaN(threshold)))
    return "a stage has no threshold";
  return undefined;
}

/** What is wrong with a cascade that came from outside, in a few words; or undefined if it is safe to run. */
export const findCascadeProblem = (cascade: Cascade): string | undefined =>
  findMissingField(cascade) ?? findBankProblem(cascade) ?? findWeightProblem(cascade);

/** @throws RangeError, naming the problem, unless the cascade is safe to run. */
export function checkCascade(cascade: Cascade): void {
  const problem = findCascadeProblem(cascade);
  if (problem) throw new RangeError(`This cascade cannot be used: ${problem}.`);
}
