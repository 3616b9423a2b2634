// One-vs-one machines of small classes. Setting up the general solver would take longer than such a machine does, so
// their kernel values are computed in whole blocks, and every pair is solved in the same piece of SIMD memory.
import { type Gram, range } from "@svmface/kernel/internal";
import { roundUp } from "@svmface/simd";
import { pick } from "./arrays.js";
import { RowCache } from "./cache.js";
import type { FitList } from "./fits.js";
import { marginOf, massOfNu } from "./formulations.js";
import type { Sides } from "./model.js";
import { DEFAULT_CACHE_SIZE } from "./rows.js";
import { DEFAULT_TOLERANCE, type SolverSettings } from "./solve.js";
import type { Training } from "./training.js";
import { gapOf, SimdVariables } from "./variables.js";
import { simd } from "./wasm.js";

/** In a larger class, most kernel values are never needed. */
const SMALL_CLASS = 200;
/** A pair that takes more steps for each variable is left to the general solver, which shrinks it and can be aborted. */
const STEPS_PER_VARIABLE = 100;

interface SmallClass {
  /** Of its record: see assembly/pair.ts. */
  readonly address: number;
  /** The column after its last. */
  readonly end: number;
  /** The summed importance of its rows. */
  readonly mass: number;
}

/** Adds a machine's fit to the list and returns true, or leaves the machine to the general solver. */
export type PairSolver = (sides: Sides, list: FitList) => boolean;

/** The classes whose machines `createPairSolver` takes. */
export function smallClassesOf(
  { members, againstAll }: Training,
  { cacheSize = DEFAULT_CACHE_SIZE }: SolverSettings,
): number[] {
  const small = [...members.keys()].filter((c) => members[c].length > 0 && members[c].length <= SMALL_CLASS);
  const sizes = small.map((c) => members[c].length);
  const bytes = 8 * Math.max(0, ...sizes) * sizes.reduce((sum, size) => sum + size, 0);
  return againstAll || small.length < 2 || bytes > cacheSize * 2 ** 20 ? [] : small;
}

/** @param first The first machine that it will be given. Those that follow come in their order. */
export function createPairSolver(
  training: Training,
  gram: Gram,
  settings: SolverSettings,
  first: Sides,
): PairSolver | undefined {
  const { members, importance, formulation } = training;
  const small = smallClassesOf(training, settings).filter((c) => c >= first.negative);
  if (small.length < 2) return undefined;
  const { tolerance = DEFAULT_TOLERANCE, maxIterations = Infinity } = settings;
  const { type, C, nu } = formulation;
  const space = simd.instantiate();
  const { wasm } = space;

  // The small classes' rows are the columns of `across`, class by class.
  const rows = new Int32Array(small.reduce((sum, c) => sum + members[c].length, 0));
  const stride = rows.length;
  const most = roundUp(Math.max(...small.map((c) => members[c].length)), 4);
  const across = space.zeros((most * stride + 4) * 4);
  const classes: SmallClass[] = [];
  let column = 0;
  for (const c of small) {
    const own = members[c];
    const weights = pick(importance, own);
    const limits = space.put(type === "c-svc" ? weights.map((weight) => weight * C) : weights);
    const block = space.zeros((own.length ** 2 + 4) * 4);
    const diagonal = space.put(pick(gram.diagonal, own));
    const record = Int32Array.of(
      own.length,
      space.put(own),
      limits,
      diagonal,
      block,
      across + column * 4,
      stride * 4,
    );
    const address = space.put(record);
    const values = space.view(Float32Array, block, own.length ** 2);
    gram.withColumns(own, (compute) => compute(own, (row, i) => values.set(row, i * own.length)));
    rows.set(own, column);
    column += own.length;
    classes[c] = { address, end: column, mass: weights.reduce((sum, weight) => sum + weight) };
  }
  const cache = new RowCache(space, 2 * most, 2 * most, Infinity);
  const variables = new SimdVariables(space, 2 * most, 2 * most);
  const [supportAddress, weightsAddress] = [4, 8].map((size) => space.allocate(2 * most * size));
  const { address } = variables;
  variables.examples.set(range(0, 2 * most));
  const lengthAndSplit = space.view(Int32Array, address, 2);
  const acrossValues = space.view(Float32Array, across, most * stride);
  const support = space.view(Int32Array, supportAddress, 2 * most);
  const weights = space.view(Float64Array, weightsAddress, 2 * most);

  let acrossClass = -1;
  let firstColumn = -Infinity;
  let computeAcross: ReturnType<Gram["columns"]>;
  function prepareAcross(c: number): void {
    // A class meets only later ones, so the columns are laid out again once a good part of them has become useless.
    const needed = classes[c].end;
    if (stride - needed < 0.6 * (stride - firstColumn)) {
      firstColumn = needed;
      computeAcross = gram.columns(rows.subarray(needed));
    }
    computeAcross(members[c], (values, i) => acrossValues.set(values, i * stride + firstColumn));
    acrossClass = c;
  }

  return ({ negative, positive }, list) => {
    const earlier = classes[negative];
    const later = classes[positive];
    if (!earlier || !later) return false;
    if (negative !== acrossClass) prepareAcross(negative);
    const iterations = wasm.solvePair(
      address,
      cache.address,
      earlier.address,
      later.address,
      type === "c-svc" ? 0 : massOfNu(nu, earlier.mass, later.mass),
      Math.min(
        maxIterations,
        STEPS_PER_VARIABLE * (roundUp(members[negative].length, 4) + roundUp(members[positive].length, 4)),
      ),
      tolerance,
    );
    const length = lengthAndSplit[0];
    const split = lengthAndSplit[1];
    const gap = gapOf(space, address, split, length);
    if (!(gap <= tolerance)) return false;

    const negativeLevel = wasm.levelOf(address, 0, split);
    const positiveLevel = split === length ? negativeLevel : wasm.levelOf(address, split, length);
    const margin = marginOf(type, positiveLevel, negativeLevel);
    const count = wasm.collectPair(
      address,
      earlier.address,
      later.address,
      margin,
      supportAddress,
      weightsAddress,
    );
    list.add({
      support: support.subarray(0, count),
      weights: weights.subarray(0, count),
      bias: (negativeLevel + positiveLevel) / 2 / margin,
      objective: wasm.pairObjective(),
      iterations,
      gap,
      converged: true,
      bounded: wasm.pairBounded(),
      C: type === "c-svc" ? undefined : 1 / margin,
    });
    return true;
  };
}
