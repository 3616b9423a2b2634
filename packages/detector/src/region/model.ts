import { type Features, findFeaturesProblem, layoutOf } from "@svmface/image/internal";
import { decodeChecked, encodeChecked } from "@svmface/kernel/container";
import { type Cascade, findCascadeProblem } from "@svmface/rsv-cascade/internal";
import { findRangeProblem } from "../problems.js";

/** Leads a region to where it should be. Its cascade rejects nothing, and its read-outs are the steps of `adjustRegion`. */
export interface Aligner {
  readonly cascade: Cascade;
  /** It reads the region enlarged this many times. */
  readonly zoom: number;
  /** It is run this many times, each from where the last ended. */
  readonly passes: number;
}

/** A classifier of what one region of an image shows (thesis §7.4): immutable plain data. */
export interface RegionModel {
  readonly states: readonly string[];
  readonly features: Features;
  /** It rejects nothing, as no state is rare enough for that to pay. Each read-out is one state's SVM against the rest. */
  readonly cascade: Cascade;
  readonly aligner?: Aligner;
}

export const REGION_MODEL_KIND = {
  kind: "region classifier",
  version: 1,
  decoder: "decodeRegionModel",
  findProblem: findRegionModelProblem,
};

function findReaderProblem(cascade: Cascade, features: Features, readouts: number): string | undefined {
  const { cell, channels } = layoutOf(features);
  return (
    findCascadeProblem(cascade) ??
    findRangeProblem([
      ["number of read-outs", cascade.readouts.length, readouts, readouts],
      ["number of channels", cascade.shape.channels, channels, channels],
      ["window's longer side", Math.max(cascade.shape.columns, cascade.shape.rows) * cell, 2, 256],
      [
        "highest threshold",
        Math.max(...cascade.stages.map(({ threshold }) => threshold)),
        -Infinity,
        -Infinity,
      ],
    ])
  );
}

function findRegionModelProblem(model: RegionModel): string | undefined {
  const { states, features, cascade, aligner } = model ?? {};
  const named =
    Array.isArray(states) && states.length >= 2 && states.every((state) => typeof state === "string");
  if (!named) return "it does not name two states";
  const featuresProblem = findFeaturesProblem(features);
  if (featuresProblem) return featuresProblem;
  const problem = findReaderProblem(cascade, features, states.length);
  if (problem || !aligner) return problem;
  return (
    findReaderProblem(aligner.cascade, features, 4) ??
    findRangeProblem([
      ["zoom", aligner.zoom, 1, 4],
      ["number of passes", aligner.passes, 1, 16],
    ])
  );
}

/**
 * Saves a region model, without loss.
 * @throws RangeError if it could not be read back.
 */
export function encodeRegionModel(model: RegionModel): Uint8Array {
  return encodeChecked(REGION_MODEL_KIND, model);
}

/**
 * Reads and checks a saved region model.
 * @throws Error of one sentence if the bytes are no region model, are damaged, or need a newer release.
 */
export function decodeRegionModel(bytes: Uint8Array | ArrayBuffer): RegionModel {
  return decodeChecked(REGION_MODEL_KIND, bytes);
}
