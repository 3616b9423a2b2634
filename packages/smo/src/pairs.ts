// One-vs-one machines of small classes. Setting up the general solver would take longer than such a machine does, so
// their kernel values are computed in whole blocks, and every pair is solved in the same piece of SIMD memory.
import { type Gram, range } from "@svmface/kernel/internal";
import { roundUp } from "@svmface/simd";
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
  const starts = new Int32Array(members.length).fill(-1);
  const rows = new Int32Array(small.flatMap((c) => Array.from(members[c])));
  const blocks = new Int32Array(members.length);
  let stride = 0;
  for (const c of small) {
    starts[c] = stride;
    stride += members[c].length;
    blocks[c] = space.zeros((members[c].length ** 2 + 4) * 4);
  }
  const most = roundUp(Math.max(...small.map((c) => members[c].length)), 4);
  const across = space.zeros((most * stride + 4) * 4);
  const cache = new RowCache(space, 2 * most, 2 * most, Infinity);
  const variables = new SimdVariables(space, 2 * most, 2 * most);
  const { address, weights, lower, upper, gradients, diagonal } = variables;
  variables.examples.set(range(0, 2 * most));
  const lengthAndSplit = space.view(Int32Array, address, 2);
  const floats = space.view(Float32Array, 0, space.size / 4);
  const masses = members.map((own) => own.reduce((sum, row) => sum + importance[row], 0));

  for (const c of small) {
    const own = members[c];
    gram.withColumns(own, (compute) =>
      compute(own, (values, i) => floats.set(values, blocks[c] / 4 + i * own.length)),
    );
  }

  let acrossClass = -1;
  let firstColumn = -Infinity;
  let computeAcross: ReturnType<Gram["columns"]>;
  function prepareAcross(c: number): void {
    // A class meets only later ones, so the columns are laid out again once a good part of them has become useless.
    const needed = starts[c] + members[c].length;
    if (stride - needed < 0.6 * (stride - firstColumn)) {
      firstColumn = needed;
      computeAcross = gram.columns(rows.subarray(needed));
    }
    computeAcross(members[c], (values, i) => floats.set(values, across / 4 + i * stride + firstColumn));
    acrossClass = c;
  }

  /** Writes a class's variables from `start` on. A ν-SVC fills them in turn, up to `mass`. */
  function pose(own: Int32Array, start: number, sign: number, mass: number): void {
    for (let i = 0, at = start; i < own.length || at % 4 !== 0; i++, at++) {
      const limit = i >= own.length ? 0 : importance[own[i]] * (type === "c-svc" ? C : 1);
      const weight = Math.min(mass, limit);
      mass -= weight;
      weights[at] = sign * weight;
      lower[at] = sign < 0 ? -limit : 0;
      upper[at] = sign > 0 ? limit : 0;
      gradients[at] = type === "c-svc" ? sign : 0;
      diagonal[at] = i < own.length ? gram.diagonal[own[i]] : 0;
    }
  }

  return ({ negative, positive }, list) => {
    if (starts[negative] < 0 || starts[positive] < 0) return false;
    if (negative !== acrossClass) prepareAcross(negative);
    const [earlier, later] = [members[negative], members[positive]];
    const second = roundUp(earlier.length, 4);
    const length = second + roundUp(later.length, 4);
    const split = type === "c-svc" ? length : second;
    lengthAndSplit[0] = length;
    lengthAndSplit[1] = split;
    const mass = type === "c-svc" ? 0 : massOfNu(nu, masses[negative], masses[positive]);
    pose(earlier, 0, -1, mass);
    pose(later, second, 1, mass);

    const iterations = wasm.solvePair(
      address,
      cache.address,
      earlier.length,
      later.length,
      blocks[negative],
      blocks[positive],
      across + starts[positive] * 4,
      stride,
      Math.min(maxIterations, STEPS_PER_VARIABLE * length),
      tolerance,
    );
    const gap = gapOf(space, address, split, length);
    if (!(gap <= tolerance)) return false;

    const negativeLevel = wasm.levelOf(address, 0, split);
    const positiveLevel = split === length ? negativeLevel : wasm.levelOf(address, split, length);
    const margin = marginOf(type, positiveLevel, negativeLevel);
    let objective = 0;
    let bounded = 0;
    for (let i = 0; i < length; i++) {
      const weight = weights[i];
      if (weight === 0) continue;
      list.addTerm(i < second ? earlier[i] : later[i - second], weight / margin);
      objective -=
        (weight * gradients[i] + (type === "c-svc" ? Math.abs(weight) : 0)) / (2 * margin * margin);
      if (weight === lower[i] || weight === upper[i]) bounded++;
    }
    list.close((negativeLevel + positiveLevel) / 2 / margin, {
      objective,
      iterations,
      gap,
      converged: true,
      bounded,
      C: type === "c-svc" ? undefined : 1 / margin,
    });
    return true;
  };
}
