// What can be wrong with a model. Each function says it in a few words, or returns undefined.
import { describe } from "@svmface/checks";
import { findFeaturesProblem, layoutOf } from "@svmface/image/internal";
import { findCascadeProblem } from "@svmface/rsv-cascade/internal";
import { type Model, type Pass, passesOf, type Scan } from "./model.js";
import { POSE_READOUTS } from "./pose.js";

const MAX_WINDOW_PIXELS = 256;

export type Limit = [name: string, value: unknown, low: number, high: number, whole?: "whole"];

export function findRangeProblem(limits: Limit[]): string | undefined {
  const broken = limits.find(
    ([, value, low, high, whole]) =>
      !(typeof value === "number" && value >= low && value <= high && (!whole || Number.isInteger(value))),
  );
  if (!broken) return undefined;
  const [name, value, low, high, whole] = broken;
  return `its ${name} is ${describe(value)}, not ${whole ? "a whole number " : ""}from ${low} to ${high}`;
}

/** Takes, for each field's name, whether it is in order. */
export function findMissingField(fields: Record<string, unknown>): string | undefined {
  const name = Object.keys(fields).find((each) => !fields[each]);
  return name && `its field "${name}" is missing or of the wrong type`;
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

export const limitsOfScan = ({ stride, scaleStep }: Scan): Limit[] => [
  ["stride", stride, 1, 64, "whole"],
  ["scaleStep", scaleStep, 1.02, 4],
];

export function findModelProblem(model: Model): string | undefined {
  const { label, aspect, landmarks, scan, verifiers, merging, calibration, defaults } = model ?? {};
  const missing = findMissingField({
    scan,
    label: typeof label === "string",
    landmarks: Array.isArray(landmarks) && landmarks.every((name) => typeof name === "string"),
    verifiers: Array.isArray(verifiers) && verifiers.every(Boolean),
    calibration,
    defaults,
  });
  if (missing) return missing;
  return (
    passesOf([model])
      .map((pass) => findPassProblem(pass, landmarks.length))
      .find(Boolean) ??
    findRangeProblem([
      ["aspect", aspect, 0.01, 100],
      ...limitsOfScan(scan),
      ["gain", calibration.gain, 0, 1e6],
      ["bias", calibration.bias, -1e6, 1e6],
      ["calibration's number of pixels", calibration.pixels ?? 1, 1, Infinity],
      ["threshold", defaults.threshold, 0, 1],
      ["minSize", defaults.minSize, 0, 65535],
      ["sizeGrowth", defaults.sizeGrowth, 0, 1000],
      ["softness", model.softness ?? 0, 0, 1e6],
      ["maxOverlap", model.maxOverlap ?? 0, 0, 1],
      ["overlap", merging ? merging.overlap : 0, 0, 1],
      ["minHits", merging ? merging.minHits : 1, 1, 1000, "whole"],
      ...verifiers.flatMap(({ maxOverlap, carry, looks = 1 }): Limit[] => [
        ["maxOverlap", maxOverlap, 0, 1],
        ["carry", carry, 0, 100],
        ["looks", looks, 1, 8, "whole"],
      ]),
    ])
  );
}
