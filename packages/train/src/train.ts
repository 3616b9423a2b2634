import { checkOptions } from "@svmface/checks";
import type { Model } from "@svmface/detector";
import type { LabelledPhoto } from "@svmface/detector/internal";
import { withScoring } from "./calibrate.js";
import { DATASET_OPTIONS } from "./dataset.js";
import { type Estimate, estimateFrom } from "./estimate.js";
import { evaluateLabels } from "./evaluate-labels.js";
import { fitScores } from "./fit-scores.js";
import type { RunOptions } from "./passes.js";
import { inTurn, partOf } from "./progress.js";
import { chooseSplits } from "./splits.js";
import { createTrainer, type Trainer, type TrainerOptions } from "./trainer.js";
import { type TriedPhoto, tryModel } from "./trial.js";

export interface TrainOptions extends TrainerOptions {
  /** Told at the end how the model should do on new photos, and which objects seem to lack a box. */
  readonly onEstimate?: (estimate: Estimate) => void;
}

/** With fewer photos that show an object, none is held out. A labeller has no other way to a threshold, so it tries sooner. */
const FEWEST_PHOTOS = { oneLabel: 6, severalLabels: 3 };
/** One label gets a labeller only if that raises the average precision by this much, as it makes detection slower. */
const WORTHWHILE = 0.01;
const NONE: ReadonlySet<number> = new Set();

/** How models like the one to be trained did on photos that were new to them, and whether they had a labeller. */
interface Trial {
  readonly unseen: readonly TriedPhoto[];
  readonly labelled: boolean;
}

/** Trains without each split in turn: a finder alone where there is one label, and then with a labeller where that may pay. */
async function runTrials(
  trainer: Trainer,
  splits: readonly ReadonlySet<number>[],
  options: RunOptions,
): Promise<Trial> {
  const { labels, photos, suitsLayers } = trainer;
  async function tryEach(models: readonly Model[]): Promise<Trial> {
    const unseen: TriedPhoto[] = [];
    for (const [i, heldOut] of splits.entries()) {
      const own = photos.filter((_, at) => heldOut.has(at));
      unseen.push(...(await tryModel(models[i], own, { signal: options.signal })));
    }
    return { unseen, labelled: labels.length > 1 || models.some(({ labeller }) => labeller) };
  }
  const precisionOf = ({ unseen }: Trial) => evaluateLabels(unseen, labels).meanAveragePrecision;

  const finders = await inTurn(splits, partOf(options, 0, 0.5), "Fold", trainer.trainFinders);
  const plain = labels.length === 1 ? await tryEach(finders.flat()) : undefined;
  if (plain && (!suitsLayers || precisionOf(plain) + WORTHWHILE > 1)) return plain;
  const labelled = await tryEach(
    await inTurn(splits, partOf(options, 0.5, 1), "Fold", (heldOut, part, i) =>
      trainer.addLabeller(finders[i], heldOut, part),
    ),
  );
  return plain && precisionOf(labelled) < precisionOf(plain) + WORTHWHILE ? plain : labelled;
}

async function trainOnAll(trainer: Trainer, labelled: boolean, options: RunOptions): Promise<Model> {
  const finders = await trainer.trainFinders(NONE, partOf(options, 0, labelled ? 0.25 : 1));
  return labelled ? trainer.addLabeller(finders, NONE, partOf(options, 0.25, 1)) : finders[0];
}

/**
 * Trains a detector from labelled photos: for all their labels, or for the one that `label` picks. Every setting comes from the
 * data, and the scores and the threshold from photos that were held out.
 * @throws Error naming the photo and the box that cannot be used, before any training is done.
 * @example
 * const model = await trainDetector(await readLabels("signs.json"), { executor: createThreads(), onEstimate: console.log });
 */
export async function trainDetector(
  given: readonly LabelledPhoto[],
  options: TrainOptions = {},
): Promise<Model> {
  checkOptions(options, [
    ...DATASET_OPTIONS,
    "mirror",
    "onEstimate",
    "plan",
    "labellerPlan",
    "trainPass",
    "checkpoints",
    "executor",
    "seed",
  ]);
  const trainer = await createTrainer(given, partOf(options, 0, 0.02));
  const { labels, photos } = trainer;
  const fewest = labels.length > 1 ? FEWEST_PHOTOS.severalLabels : FEWEST_PHOTOS.oneLabel;
  const splits = chooseSplits(photos, fewest, options.seed ?? 0).filter(trainer.canSpare);
  const middle = splits.length > 0 ? 0.4 : 0.02;
  const { unseen, labelled } = await runTrials(trainer, splits, partOf(options, 0.02, middle, "Trial"));
  const model = await trainOnAll(trainer, labelled, partOf(options, middle, 0.97));

  const last = partOf(options, 0.97, 1);
  const scoring = fitScores(unseen, labels);
  if (!scoring) {
    const uncalibrated = { calibration: model.calibration, threshold: model.defaults.threshold };
    options.onEstimate?.(estimateFrom(labels, uncalibrated, unseen));
    // A labeller's own scores are log-odds among the examples that it learnt from.
    return model.labeller ? model : trainer.calibrateOnVariations(model, last);
  }
  if (options.onEstimate) {
    const known = photos.filter(({ partial }, i) => !partial && !splits.some((heldOut) => heldOut.has(i)));
    options.onEstimate(estimateFrom(labels, scoring, unseen, await tryModel(model, known, last)));
  }
  return withScoring(model, scoring);
}
