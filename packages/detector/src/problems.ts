// What can be wrong with a model. Each function says it in a few words, or returns undefined.
import { describe } from "@svmface/checks";
import { findFeaturesProblem, layoutOf } from "@svmface/image/internal";
import { findCascadeProblem } from "@svmface/rsv-cascade/internal";
import { SIDE_READOUTS } from "./label.js";
import {
  type Finder,
  findersOf,
  type Labeller,
  type Model,
  type Pass,
  passesOf,
  type Scan,
  type Verifier,
} from "./model.js";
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

function findPassProblem(
  { features, objectSize, cascade }: Pass,
  readoutCounts: number[],
): string | undefined {
  const featuresProblem = findFeaturesProblem(features);
  if (featuresProblem) return featuresProblem;
  const problem = findCascadeProblem(cascade);
  if (problem) return problem;
  const { cell, channels } = layoutOf(features);
  const { shape, readouts } = cascade;
  if (!readoutCounts.includes(readouts.length)) {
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

const limitsOfVerifier = ({ maxOverlap, carry, looks = 1 }: Verifier): Limit[] => [
  ["maxOverlap", maxOverlap, 0, 1],
  ["carry", carry, 0, 100],
  ["looks", looks, 1, 8, "whole"],
];

const limitsOfFinder = ({ aspect, scan, verifiers }: Finder): Limit[] => [
  ["aspect", aspect, 0.01, 100],
  ...limitsOfScan(scan),
  ...verifiers.flatMap(limitsOfVerifier),
];

const areNames = (names: unknown) => Array.isArray(names) && names.every((name) => typeof name === "string");
const hasVerifiers = (finder?: Finder) => Array.isArray(finder?.verifiers) && finder.verifiers.every(Boolean);

function findLabellerProblem(labeller: Labeller): string | undefined {
  const { labels, finders, looks, rareSizes } = labeller ?? {};
  return (
    findMissingField({
      labels: areNames(labels) && labels.length > 0 && new Set(labels).size === labels.length,
      finders: Array.isArray(finders) && finders.every((finder) => finder?.scan && hasVerifiers(finder)),
      looks,
      rareSizes:
        rareSizes === undefined ||
        (Array.isArray(rareSizes) &&
          rareSizes.length === labels?.length &&
          rareSizes.every((size) => size?.pixels >= 0 && size.share >= 0)),
    }) ??
    findPassProblem(labeller, [SIDE_READOUTS.length + labels.length]) ??
    findRangeProblem([
      ["labeller's number of cells", labeller.cascade.shape.columns * labeller.cascade.shape.rows, 1, 1],
      ...limitsOfVerifier(labeller),
    ])
  );
}

export function findModelProblem(model: Model): string | undefined {
  const { label, landmarks, scan, labeller, merging, calibration, defaults } = model ?? {};
  const problem =
    findMissingField({
      scan,
      label: typeof label === "string",
      landmarks: areNames(landmarks),
      verifiers: hasVerifiers(model),
      calibration,
      defaults,
    }) ?? (labeller === undefined ? undefined : findLabellerProblem(labeller));
  if (problem) return problem;
  const readoutCounts = [0, POSE_READOUTS.length, POSE_READOUTS.length + 2 * landmarks.length];
  return (
    passesOf([model])
      .filter((pass) => pass !== labeller)
      .map((pass) => findPassProblem(pass, readoutCounts))
      .find(Boolean) ??
    findRangeProblem([
      ...findersOf(model).flatMap(limitsOfFinder),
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
    ])
  );
}
