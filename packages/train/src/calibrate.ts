import { checkOptions, demand } from "@svmface/checks";
import { labelsOf, type Model, type PartModel } from "@svmface/detector";
import type { LabelledPhoto } from "@svmface/detector/internal";
import type { TaskOptions } from "@svmface/kernel";
import { type Estimate, estimateFrom } from "./estimate.js";
import { fitScores, type Scoring } from "./fit-scores.js";
import { tryModel } from "./trial.js";

export interface CalibrateOptions extends TaskOptions {
  /** The default threshold lets through about this many false positives in a photo. Default 0.05. */
  readonly falsePositives?: number;
  /** Takes the threshold of best F1, as training does, in place of `falsePositives`. */
  readonly bestF1?: boolean;
  /** Told how the model does on the photos at its new threshold. */
  readonly onEstimate?: (estimate: Estimate) => void;
}

export const withScoring = <Kind extends Model | PartModel>(
  model: Kind,
  { calibration, threshold }: Scoring,
): Kind => ({
  ...model,
  calibration,
  defaults: { ...model.defaults, threshold },
});

/**
 * The model with its scores fitted to the chance of being right on some photos, and its default threshold set there.
 * The photos should be new to it.
 * @throws RangeError if the model finds none of their objects.
 * @example
 * const calibrated = await calibrateModel(model, await readLabels("validation.json"), { falsePositives: 0.01 });
 */
export async function calibrateModel<Kind extends Model | PartModel>(
  model: Kind,
  photos: readonly LabelledPhoto[],
  options: CalibrateOptions = {},
): Promise<Kind> {
  checkOptions(options, ["falsePositives", "bestF1", "onEstimate", "onProgress", "signal"]);
  const { bestF1, falsePositives = bestF1 ? undefined : 0.05 } = options;
  if (falsePositives !== undefined)
    demand(
      falsePositives >= 0 && !bestF1,
      "falsePositives",
      falsePositives,
      bestF1 ? "left out beside bestF1" : "at least 0",
    );
  const tried = await tryModel(model, photos, options);
  const labels = labelsOf(model);
  const scoring = fitScores(tried, labels, falsePositives);
  if (!scoring)
    throw new RangeError(
      `The model finds none of the objects in the photos that it is to be calibrated on, or scores them below its mistakes. It finds: ${model.label}.`,
    );
  options.onEstimate?.(estimateFrom(labels, scoring, tried));
  return withScoring(model, scoring);
}
