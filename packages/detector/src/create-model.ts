import { checkOptions } from "@svmface/checks";
import { type Features, findFeaturesProblem, layoutOf } from "@svmface/image/internal";
import { type Cascade, findCascadeProblem, type Shape } from "@svmface/rsv-cascade/internal";
import { checkModel } from "./check.js";
import { MODEL_KIND } from "./format.js";
import type { Model } from "./model.js";

export interface ModelOptions
  extends Partial<Pick<Model, "landmarks" | "verifiers" | "locator" | "merging" | "softness">> {
  /** The classifier that slides over the image. */
  readonly cascade: Cascade;
  /** Default: "object". */
  readonly label?: string;
  /** What the cascade reads. Default: "pixels" if it has one channel, and "gradients" otherwise. */
  readonly features?: Features;
  /** If it is given, the cascade must have been built for this shape. */
  readonly shape?: Shape;
  /** The object's size, √(width · height), in the window's pixels. Default: that of the whole window. */
  readonly objectSize?: number;
  /** The object's width over its height. Default: the window's. */
  readonly aspect?: number;
  /** Cells from one window to the next. Default: 1, or 2 where a cell is one pixel. */
  readonly stride?: number;
  /** The ratio of sizes from one level of the pyramid to the next. Default: 1.2. */
  readonly scaleStep?: number;
  /** Default: a gain of 1 and no bias, which makes an SVM's 0 a score of 0.5. */
  readonly calibration?: Model["calibration"];
  /** The default of `detect`'s option. Default: 0.5. */
  readonly threshold?: number;
  /** The default of `detect`'s option, which takes 32 in place of a larger one. Default: `objectSize`. */
  readonly minSize?: number;
}

const SCAN_OPTIONS = ["cascade", "features", "shape", "objectSize", "stride", "scaleStep"] as const;
const LATER_STEPS = ["landmarks", "verifiers", "locator", "merging", "softness", "calibration"] as const;

/** How a scan moves over a kind of features, unless it is told otherwise. */
export const usualSteps = (features: Features) => ({
  stride: layoutOf(features).cell > 1 ? 1 : 2,
  scaleStep: 1.2,
});

const sidesOf = ({ columns, rows, channels }: Shape) => `${columns}×${rows}×${channels}`;

function findShapeProblem({ shape }: Cascade, expected = shape): string | undefined {
  if (shape.columns * shape.rows === 1 && expected === shape)
    return "its cascade reads a plain vector, so give the window's shape to the function that builds it";
  if (sidesOf(shape) === sidesOf(expected)) return undefined;
  return `its cascade reads ${sidesOf(shape)} values, not ${sidesOf(expected)}, so give that shape to the function that builds it`;
}

/**
 * A model of a cascade, with a default for everything else.
 * @throws TypeError or RangeError, naming the option that is unknown, or with which the model could not be run.
 * @example
 * const { window, vectors } = await describeObjects(photos);
 * const cascade = await buildRomdhaniCascade(svm, { shape: window.shape, size: 32 });
 * const detector = createDetector(createModel({ ...window, cascade }));
 */
export function createModel(options: ModelOptions): Model {
  checkOptions(options, [...SCAN_OPTIONS, "label", "aspect", "threshold", "minSize", ...LATER_STEPS]);
  const { cascade, features = cascade?.shape?.channels === 1 ? "pixels" : "gradients" } = options;
  const problem =
    findCascadeProblem(cascade) ?? findShapeProblem(cascade, options.shape) ?? findFeaturesProblem(features);
  if (problem) throw new RangeError(`The model cannot be made: ${problem}.`);

  const { columns, rows } = cascade.shape;
  const usual = usualSteps(features);
  const { stride = usual.stride, scaleStep = usual.scaleStep } = options;
  const { objectSize = layoutOf(features).cell * Math.sqrt(columns * rows), aspect = columns / rows } =
    options;
  const { label = "object", landmarks = [], verifiers = [], locator, merging, softness } = options;
  const { calibration = { gain: 1, bias: 0 }, threshold = 0.5, minSize = objectSize } = options;
  const model: Model = {
    label,
    aspect,
    landmarks,
    scan: { features, objectSize, cascade, stride, scaleStep },
    verifiers,
    locator,
    merging,
    softness,
    calibration,
    defaults: { threshold, minSize, sizeGrowth: 0 },
  };
  checkModel(model, MODEL_KIND);
  return model;
}
