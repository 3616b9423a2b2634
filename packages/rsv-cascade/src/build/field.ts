import { defineModule, roundUp, type Workspace } from "@svmface/simd";
import inlined, { type Exports } from "../../wasm/build.js";
import { addScaled, dot } from "./algebra.js";

type Loop = Exports["writeTerms" | "sumTerms"];
export type FieldWorkspace = Workspace<Exports>;

export const fieldModule = /* @__PURE__ */ defineModule<Exports>(inlined, "the useWasm of rsv-cascade/build");

/** Supplies `build.wasm` as a compiled `WebAssembly.Module`, for runtimes that refuse to compile bytes. */
export const useWasm = (compiled: object): void => fieldModule.use(compiled);

/** A field takes this many probes in the time of one. */
export const LANES = 8;

/** Past this squared length of a probe, the float32 product loses the distances to its neighbours. */
const FAR = 2 ** 14;

/** A vector in the units in which the kernel is exp(−‖x − z‖²). Only a far one needs float64. */
export type Point = Float32Array | Float64Array;

/** What a field shows at a probe z. */
export interface Reading {
  /** Σ wᵢ k(xᵢ, z). */
  readonly value: number;
  /** Σ wᵢ k(xᵢ, z) (xᵢ − z), which is half the gradient of `value`. */
  readonly pull: Float64Array;
}

/** A weighted sum of Gaussians, read with its gradient at any probes. */
export type Field = (probes: readonly Point[]) => Reading[];

/**
 * Stores the points, and returns a way to run a loop on them against any probes. `collect` is given a probe and the loop's
 * results, of which the probe's own start at `lane` and are `LANES` apart.
 */
function load(
  workspace: FieldWorkspace,
  dimension: number,
  points: readonly Point[],
  weights: ArrayLike<number>,
) {
  // A point is stored as (x, 1, ‖x‖²) and a probe as (2z, −‖z‖², −1). Their product is then −‖x − z‖², and the column
  // of ones makes the weighted sum of the points carry the value too.
  const depth = roundUp(dimension + 2, 4);
  const count = roundUp(points.length, 4);
  const resultCount = LANES * Math.max(count, depth);
  const pointsAt = workspace.zeros(4 * count * depth);
  const weightsAt = workspace.zeros(4 * count);
  const probesAt = workspace.zeros(4 * depth * LANES);
  const resultsAt = workspace.allocate(4 * resultCount);
  workspace.view(Float32Array, weightsAt, count).set(weights);
  const stored = workspace.view(Float32Array, pointsAt, count * depth);
  points.forEach((point, i) => {
    stored.set(point, i * depth);
    stored[i * depth + dimension] = 1;
    stored[i * depth + dimension + 1] = dot(point, point);
  });

  function place(probe: Point, lane: number): void {
    const panel = workspace.view(Float32Array, probesAt, depth * LANES);
    for (let d = 0; d < dimension; d++) panel[d * LANES + lane] = 2 * Math.LOG2E * probe[d];
    panel[dimension * LANES + lane] = -Math.LOG2E * dot(probe, probe);
    panel[(dimension + 1) * LANES + lane] = -Math.LOG2E;
  }

  return <Result>(
    loop: Loop,
    probes: readonly Point[],
    collect: (probe: Point, results: Float32Array, lane: number) => Result,
  ): Result[] => {
    const collected = [];
    for (let first = 0; first < probes.length; first += LANES) {
      const panel = probes.slice(first, first + LANES);
      panel.forEach(place);
      loop(pointsAt, weightsAt, count, depth, probesAt, resultsAt);
      const results = workspace.view(Float32Array, resultsAt, resultCount);
      collected.push(...panel.map((probe, lane) => collect(probe, results, lane)));
    }
    return collected;
  };
}

function toReading(probe: Point, sums: Float32Array, lane: number): Reading {
  const value = sums[probe.length * LANES + lane];
  const pull = new Float64Array(probe.length);
  for (let d = 0; d < probe.length; d++) pull[d] = sums[d * LANES + lane] - value * probe[d];
  return { value, pull };
}

export const isFar = (probe: Point) => dot(probe, probe) > FAR;

/** Each point's offset from the probe, and the kernel's value there, by exact differences. */
const compareExactly = (points: readonly Point[], probe: Point) =>
  points.map((point) => {
    const offset = addScaled(Float64Array.from(point), -1, probe);
    return { offset, term: Math.exp(-dot(offset, offset)) };
  });

function readExactly(points: readonly Point[], weights: ArrayLike<number>, probe: Point): Reading {
  const reading = { value: 0, pull: new Float64Array(probe.length) };
  compareExactly(points, probe).forEach(({ offset, term }, i) => {
    reading.value += weights[i] * term;
    addScaled(reading.pull, weights[i] * term, offset);
  });
  return reading;
}

/** The field of `points` and `weights`. It lives in `workspace`, until the current scope ends. */
export function createField(
  workspace: FieldWorkspace,
  dimension: number,
  points: readonly Point[],
  weights: ArrayLike<number>,
): Field {
  const run = load(workspace, dimension, points, weights);
  return (probes) =>
    run(workspace.wasm.sumTerms, probes, (probe, sums, lane) =>
      isFar(probe) ? readExactly(points, weights, probe) : toReading(probe, sums, lane),
    );
}

/** For each probe, its kernel values with all the points. Unlike `kernelMatrix`, this lays the points out only once. */
export function createKernelRows(points: readonly Point[]): (probes: readonly Point[]) => Float32Array[] {
  const workspace = fieldModule.instantiate();
  const run = load(workspace, points[0].length, points, new Float32Array(points.length).fill(1));
  return (probes) =>
    run(workspace.wasm.writeTerms, probes, (probe, terms, lane) => {
      if (isFar(probe)) return Float32Array.from(compareExactly(points, probe), ({ term }) => term);
      const row = new Float32Array(points.length);
      for (let i = 0; i < row.length; i++) row[i] = terms[i * LANES + lane];
      return row;
    });
}
