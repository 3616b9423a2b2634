import { checkOptions } from "@svmface/checks";
import type { Model, Scan, Verifier } from "@svmface/detector";
import type { LabelledPhoto } from "@svmface/detector/internal";
import type { Executor, Progress } from "@svmface/kernel";
import { type Cascade, decodeCascade, encodeCascade } from "@svmface/rsv-cascade";
import { planTraining } from "./auto-plan.js";
import { checkPlan } from "./check-plan.js";
import { type Checkpoints, loadStep } from "./checkpoints.js";
import {
  calibrationPixels,
  DATASET_OPTIONS,
  type Dataset,
  type DatasetOptions,
  hashOf,
  prepareDataset,
} from "./dataset.js";
import { createMiner } from "./mining/mine.js";
import { type PassTrainer, trainPass } from "./pass.js";
import type { PassPlan, Plan } from "./plan.js";
import { createProgress, type TrainingProgress } from "./progress.js";
import { chooseThreshold } from "./threshold.js";

export interface TrainOptions extends Omit<DatasetOptions, "onProgress"> {
  readonly onProgress?: (progress: TrainingProgress) => void;
  /** Changes the settings that were chosen from the data. */
  readonly plan?: (chosen: Plan) => Plan;
  /** Takes the place of `trainPass`, for the scan and for each verifier. */
  readonly trainPass?: PassTrainer;
  /** With these, a run that was stopped goes on where it was, and ends with the same model. */
  readonly checkpoints?: Checkpoints;
  /** Where mining is done. The model does not depend on it. Default: on this thread. */
  readonly executor?: Executor;
  readonly seed?: number;
}

/** Trains on a data set that is already prepared; see `trainDetector`. */
export async function trainOnDataset(dataset: Dataset, options: TrainOptions = {}): Promise<Model> {
  const { seed = 0, checkpoints, executor, signal } = options;
  const chosen = planTraining(dataset);
  const plan = options.plan?.(chosen) ?? chosen;
  checkPlan(plan);
  const { label, aspect } = dataset;
  const miner = createMiner(dataset, plan);
  const progress = createProgress(plan, options.onProgress);
  let history = hashOf(
    [plan.augmentation, plan.mining, plan.minSize, plan.sizeGrowth, seed],
    dataset.fingerprint,
  );

  function train(
    pass: number,
    passPlan: PassPlan,
    detectorWith: (cascade: Cascade) => Pick<Model, "scan" | "verifiers">,
  ) {
    history = hashOf(passPlan, history);
    const passName = pass === 0 ? "Scan" : `Verifier ${pass}`;
    return (options.trainPass ?? trainPass)(passPlan, {
      seed,
      landmarkCount: dataset.landmarks.length,
      mine: (cascade, call, effort, task) =>
        miner({ ...detectorWith(cascade), aspect }, [seed, pass, call], effort, { ...task, executor }),
      async step(index, work) {
        const key = `${history.toString(16)}-${index}`;
        const name =
          index === 0 ? `${passName}, start` : `${passName}, round ${index} of ${passPlan.tuning.rounds}`;
        const saved = await loadStep(checkpoints, key, decodeCascade);
        const cascade =
          saved ?? (await work({ signal, onProgress: (now) => progress.report(pass, name, now) }));
        if (cascade && !saved) await checkpoints?.save(key, encodeCascade(cascade));
        progress.finishStep(pass, saved !== undefined);
        return cascade;
      },
    });
  }

  const { features, objectSize, stride, scaleStep } = plan.scan;
  const scanWith = (cascade: Cascade): Scan => ({ features, objectSize, stride, scaleStep, cascade });
  const scanCascade = await train(0, plan.scan, (cascade) => ({ scan: scanWith(cascade), verifiers: [] }));
  if (!scanCascade)
    throw new RangeError("The photos have no room for a window of background: add some without the object.");
  const scan = scanWith(scanCascade);

  const verifiers: Verifier[] = [];
  for (const verifierPlan of plan.verifiers) {
    const { features, objectSize, maxOverlap, carry } = verifierPlan;
    const verifierWith = (cascade: Cascade): Verifier => ({
      features,
      objectSize,
      maxOverlap,
      carry,
      cascade,
    });
    const cascade = await train(verifiers.length + 1, verifierPlan, (draft) => ({
      scan,
      verifiers: [...verifiers, verifierWith(draft)],
    }));
    // Nothing is left for this verifier to reject, so it would not pay.
    if (!cascade) break;
    verifiers.push(verifierWith(cascade));
  }

  async function modelWith(kept: readonly Verifier[]) {
    const placed = [plan.scan, ...plan.verifiers].slice(0, kept.length + 1).some((pass) => pass.landmarks);
    const model: Model = {
      label,
      aspect,
      landmarks: placed ? dataset.landmarks : [],
      scan,
      verifiers: kept,
      softness: plan.softness,
      calibration: { gain: 1, bias: 0 },
      defaults: { threshold: 0.5, minSize: plan.minSize, sizeGrowth: plan.sizeGrowth },
    };
    const onProgress = ({ step }: Progress) => options.onProgress?.({ step, fraction: 1 });
    const { threshold, missed } = await chooseThreshold(model, dataset, plan, { signal, onProgress, seed });
    return {
      model: {
        ...model,
        calibration: { gain: 1, bias: -threshold, pixels: calibrationPixels(dataset.photos) },
      },
      missed,
    };
  }

  const whole = await modelWith(verifiers);
  if (verifiers.length === 0 || whole.missed === 0) return whole.model;
  // A verifier pays unless the detector does clearly better without it.
  const shorter = await modelWith(verifiers.slice(0, -1));
  return shorter.missed < whole.missed / 2 ? shorter.model : whole.model;
}

/**
 * Trains a detector from labelled photos. Every setting comes from the data.
 * @throws Error naming the photo and the box that cannot be used, before any training is done.
 * @example
 * const model = await trainDetector(await readLabels("signs.json"), { label: "stop", executor: createThreads() });
 */
export async function trainDetector(
  photos: readonly LabelledPhoto[],
  options: TrainOptions = {},
): Promise<Model> {
  checkOptions(options, [...DATASET_OPTIONS, "plan", "trainPass", "checkpoints", "executor", "seed"]);
  const onProgress = ({ step }: TrainingProgress) => options.onProgress?.({ step, fraction: 0 });
  return trainOnDataset(await prepareDataset(photos, { ...options, onProgress }), options);
}
