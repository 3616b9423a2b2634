import type { Model, Scan, Verifier } from "@svmface/detector";
import type { Executor, TaskOptions } from "@svmface/kernel";
import { type Cascade, decodeCascade, encodeCascade } from "@svmface/rsv-cascade";
import { checkPlan } from "./check-plan.js";
import { type Checkpoints, loadStep } from "./checkpoints.js";
import { type Dataset, hashOf } from "./dataset.js";
import { createMiner } from "./mining/mine.js";
import { type PassTrainer, trainPass } from "./pass.js";
import type { PassPlan, Plan } from "./plan.js";
import { createProgress, type TrainingProgress } from "./progress.js";

export interface RunOptions extends Pick<TaskOptions, "signal"> {
  readonly onProgress?: (progress: TrainingProgress) => void;
  /** Takes the place of `trainPass`, for the scan and for each verifier. */
  readonly trainPass?: PassTrainer;
  /** With these, a run that was stopped goes on where it was, and ends with the same model. */
  readonly checkpoints?: Checkpoints;
  /** Where mining is done, and layers are trained. The model does not depend on it. Default: on this thread. */
  readonly executor?: Executor;
  readonly seed?: number;
}

/** The scan and the verifiers of a plan, as a model whose scores are not yet calibrated. */
export async function trainPasses(dataset: Dataset, plan: Plan, options: RunOptions = {}): Promise<Model> {
  const { seed = 0, checkpoints, executor, signal } = options;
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

  const placed = [plan.scan, ...plan.verifiers].slice(0, verifiers.length + 1).some((pass) => pass.landmarks);
  return {
    label,
    aspect,
    landmarks: placed ? dataset.landmarks : [],
    scan,
    verifiers,
    softness: plan.softness,
    calibration: { gain: 1, bias: 0 },
    defaults: { threshold: 0.5, minSize: plan.minSize, sizeGrowth: plan.sizeGrowth },
  };
}
