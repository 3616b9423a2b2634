import { defineModule, roundUp, type Workspace } from "@svmface/simd";
import base64 from "../../wasm/build.js";
import { dot } from "./algebra.js";

interface Exports {
  sumTerms(points: number, weights: number, count: number, depth: number, probes: number, sums: number): void;
}

export type FieldWorkspace = Workspace<Exports>;

export const fieldModule = defineModule<Exports>(base64);

/** Supplies `build.wasm` as a compiled `WebAssembly.Module`, for runtimes that refuse to compile bytes. */
export const useWasm = (compiled: object): void => fieldModule.use(compiled);

/** A field takes this many probes in the time of one. */
export const LANES = 8;

/** A vector in the units in which the kernel is exp(−‖x − z‖²). */
export type Point = Float32Array;

/** What a field shows at a probe z. */
export interface Reading {
  /** Σ wᵢ k(xᵢ, z). */
  readonly value: number;
  /** Σ wᵢ k(xᵢ, z) (xᵢ − z), which is half the gradient of `value`. */
  readonly pull: Float64Array;
}

/** A weighted sum of Gaussians, read with its gradient at any points. */
export type Field = (probes: readonly Point[]) => Reading[];

/** The field of `points` and `weights`. It lives in `workspace`, until the current scope ends. */
export function createField(
  workspace: FieldWorkspace,
  dimension: number,
  points: readonly Point[],
  weights: ArrayLike<number>,
): Field {
  // A point is stored as (x, 1, ‖x‖²) and a probe as (2z, −‖z‖², −1). Their product is then −‖x − z‖², and the column
  // of ones makes the weighted sum of the points carry the value too.
  const depth = roundUp(dimension + 2, 4);
  const count = roundUp(points.length, 4);
  const pointsAt = workspace.zeros(4 * count * depth);
  const weightsAt = workspace.zeros(4 * count);
  const probesAt = workspace.zeros(4 * depth * LANES);
  const sumsAt = workspace.allocate(4 * depth * LANES);
  workspace.view(Float32Array, weightsAt, count).set(weights);
  const stored = workspace.view(Float32Array, pointsAt, count * depth);
  points.forEach((point, i) => {
    stored.set(point, i * depth);
    stored.set([1, dot(point, point)], i * depth + dimension);
  });

  function readLanes(probes: readonly Point[]): Reading[] {
    const panel = workspace.view(Float32Array, probesAt, depth * LANES);
    probes.forEach((probe, lane) => {
      for (let d = 0; d < dimension; d++) panel[d * LANES + lane] = 2 * Math.LOG2E * probe[d];
      panel[dimension * LANES + lane] = -Math.LOG2E * dot(probe, probe);
      panel[(dimension + 1) * LANES + lane] = -Math.LOG2E;
    });
    workspace.wasm.sumTerms(pointsAt, weightsAt, count, depth, probesAt, sumsAt);
    const sums = workspace.view(Float32Array, sumsAt, depth * LANES);
    return probes.map((probe, lane) => {
      const value = sums[dimension * LANES + lane];
      const pull = new Float64Array(dimension);
      for (let d = 0; d < dimension; d++) pull[d] = sums[d * LANES + lane] - value * probe[d];
      return { value, pull };
    });
  }

  return (probes) => {
    const readings = [];
    for (let i = 0; i < probes.length; i += LANES) readings.push(...readLanes(probes.slice(i, i + LANES)));
    return readings;
  };
}
