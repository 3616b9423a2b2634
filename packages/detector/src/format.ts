import { findFeaturesProblem, layoutOf } from "@svmface/image/internal";
import { decodeChecked, encodeChecked } from "@svmface/kernel/container";
import { findCascadeProblem } from "@svmface/rsv-cascade/internal";
import { type Model, type Pass, passesOf } from "./model.js";
import { POSE_READOUTS } from "./pose.js";

const FORMAT = { kind: "detector", version: 1, findProblem: findModelProblem };
const MAX_WINDOW_PIXELS = 256;

type Limit = [name: string, value: unknown, low: number, high: number];

export function findRangeProblem(limits: Limit[]): string | undefined {
  const broken = limits.find(
    ([, value, low, high]) => !(typeof value === "number" && value >= low && value <= high),
  );
  return broken && `its ${broken[0]} is ${broken[1]}, not from ${broken[2]} to ${broken[3]}`;
}

function findPassProblem({ features, objectSize, cascade }: Pass, landmarkCount: number): string | undefined {
  const featuresProblem = findFeaturesProblem(features);
  if (featuresProblem) return featuresProblem;
  const problem = findCascadeProblem(cascade);
  if (problem) return problem;
  const { cell, channels } = layoutOf(features);
  const { shape, readouts } = cascade;
  if (![0, POSE_READOUTS.length, POSE_READOUTS.length + 2 * landmarkCount].includes(readouts.length)) {
    return `a pass has ${readouts.length} read-outs`;
  }
  return findRangeProblem([
    ["number of channels", shape.channels, channels, channels],
    ["window's longer side", Math.max(shape.columns, shape.rows) * cell, 2, MAX_WINDOW_PIXELS],
    ["objectSize", objectSize, 4, 4 * MAX_WINDOW_PIXELS],
  ]);
}

export function findModelProblem(model: Model): string | undefined {
  const { label, aspect, landmarks, scan, verifiers, merging, calibration, defaults } = model ?? {};
  const named = Array.isArray(landmarks) && [label, ...landmarks].every((name) => typeof name === "string");
  if (!named || !Array.isArray(verifiers) || ![scan, calibration, defaults, ...verifiers].every(Boolean)) {
    return "some of its fields are missing";
  }
  return (
    passesOf([model])
      .map((pass) => findPassProblem(pass, landmarks.length))
      .find(Boolean) ??
    findRangeProblem([
      ["aspect", aspect, 0.01, 100],
      ["stride", Number.isInteger(scan.stride) && scan.stride, 1, 64],
      ["scaleStep", scan.scaleStep, 1.02, 4],
      ["gain", calibration.gain, 0, 1e6],
      ["bias", calibration.bias, -1e6, 1e6],
      ["threshold", defaults.threshold, 0, 1],
      ["minSize", defaults.minSize, 0, 65535],
      ["sizeGrowth", defaults.sizeGrowth, 0, 1000],
      ["softness", model.softness ?? 0, 0, 1e6],
      ["overlap", merging ? merging.overlap : 0, 0, 1],
      ["minHits", merging ? Number.isInteger(merging.minHits) && merging.minHits : 1, 1, 1000],
      ...verifiers.flatMap(({ maxOverlap, carry }): Limit[] => [
        ["maxOverlap", maxOverlap, 0, 1],
        ["carry", carry, 0, 100],
      ]),
    ])
  );
}

/**
 * Saves a model, without loss.
 * @throws RangeError if it could not be read back.
 */
export function encodeModel(model: Model): Uint8Array {
  return encodeChecked(FORMAT, model);
}

/**
 * Reads and checks a saved model.
 * @throws Error of one sentence if the bytes are no detector, are damaged, or need a newer release.
 */
export function decodeModel(bytes: Uint8Array | ArrayBuffer): Model {
  return decodeChecked(FORMAT, bytes);
}
