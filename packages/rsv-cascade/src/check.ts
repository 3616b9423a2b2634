import { bankSize, type Cascade, dimensionOf } from "./cascade.js";

/** The most values in a cascade's input, and the most vectors that it may have. */
const LIMITS = { dimension: 2 ** 20, vectors: 2 ** 16 };

const isCount = (value: number, least: number) => Number.isInteger(value) && value >= least;

// `includes` is native, and so fast before anything is compiled.
const isFiniteArray = (values: unknown): values is Float32Array =>
  values instanceof Float32Array && ![Number.NaN, Infinity, -Infinity].some((bad) => values.includes(bad));

/** What is wrong with a cascade that came from outside, in a few words; or undefined if it is safe to run. */
export function findCascadeProblem(cascade: Cascade): string | undefined {
  const { shape, banks, stages, readouts, hinges = [] } = cascade ?? {};
  if (
    !shape ||
    ![banks, stages, readouts, hinges].every((list) => Array.isArray(list) && list.every(Boolean))
  ) {
    return "a cascade lacks its shape, banks, stages or read-outs";
  }
  const sides = [shape.columns, shape.rows, shape.channels];
  if (!sides.every((side) => isCount(side, 1)) || dimensionOf(shape) > LIMITS.dimension) {
    return `a cascade has the shape ${sides.join("×")}`;
  }
  let size = 0;
  for (const bank of banks) {
    const { x, y, columns, rows } = bank.region ?? {};
    const whole = isCount(x, 0) && isCount(y, 0) && isCount(columns, 1) && isCount(rows, 1);
    if (!whole || x + columns > shape.columns || y + rows > shape.rows)
      return "a region lies outside its window";
    if (!(bank.gamma > 0 && Number.isFinite(bank.gamma))) return `a kernel has gamma ${bank.gamma}`;
    if (!isFiniteArray(bank.vectors) || !isCount(bankSize(bank, shape), 1))
      return "some vectors do not fit their region";
    if (bank.blocks && columns * rows !== dimensionOf(shape))
      return "some block vectors are not whole grey windows";
    size += bankSize(bank, shape);
  }
  if (size > LIMITS.vectors) return `a cascade has ${size} vectors, past the limit of ${LIMITS.vectors}`;
  for (const { weights, bias } of [...stages, ...readouts, ...hinges]) {
    const fits = isFiniteArray(weights) && weights.length > 0 && weights.length <= size;
    if (!fits || !Number.isFinite(bias)) return "some weights do not fit their vectors";
  }
  if (!hinges.every(({ gains }) => isFiniteArray(gains) && gains.length === readouts.length + 1))
    return "a hinge's gains do not fit the read-outs";
  const growing = stages.every(({ weights }, s) => s === 0 || weights.length >= stages[s - 1].weights.length);
  if (!growing || stages.at(-1)?.weights.length !== size)
    return "a cascade's stages do not grow to use all its vectors";
  if (stages.some(({ threshold }) => !(threshold <= Infinity))) return "a stage has no threshold";
  return undefined;
}
