import { checkOptions } from "@svmface/checks";
import type { Part, PartModel, Scan, Voting } from "@svmface/detector";
import type { LabelledPhoto } from "@svmface/detector/internal";
import type { ExecutorOptions } from "@svmface/kernel";
import type { Cascade } from "@svmface/rsv-cascade";
import { checkPartsPlan } from "./check-plan.js";
import { DATASET_OPTIONS, type DatasetOptions, prepareDataset } from "./dataset.js";
import type { MiningInput } from "./mining/job.js";
import { createMiner, mirrorOrder } from "./mining/mine.js";
import { trainPass } from "./pass.js";
import type { PassPlan, Plan, ScanPlan } from "./plan.js";

/** How one part's cascade is trained. It reads the scan's window, and its `regions` say which cells of that. */
export interface PartPlan extends Omit<PassPlan, "features" | "shape" | "objectSize" | "landmarks"> {
  /** The landmark at the window's centre. One whose name differs only in "left" and "right" becomes its twin. */
  readonly name: string;
}

/** Every setting of a part model's training. `scan` is the stages that all parts share. */
export interface PartsPlan extends Pick<Plan, "augmentation" | "mining" | "minSize" | "sizeGrowth"> {
  readonly scan: ScanPlan;
  readonly parts: readonly PartPlan[];
  readonly voting: Voting;
}

export interface PartsOptions extends DatasetOptions, ExecutorOptions {
  readonly seed?: number;
}

/** A part's own cascade gets this many windows from each patch. The shared stages get one for each part. */
const WINDOWS_PER_PART = 3;

/**
 * Trains a detector of an object's parts (thesis §7.3), from boxes whose landmarks mark the parts' centres. Boxes without
 * landmarks only keep their place from being taken for background. Call `calibrateModel` next.
 * @throws RangeError if a part is no landmark of any box, or the photos give no example of it.
 * @example
 * const model = await calibrateModel(await trainPartModel(photos, plan), otherPhotos);
 */
export async function trainPartModel(
  photos: readonly LabelledPhoto[],
  plan: PartsPlan,
  options: PartsOptions = {},
): Promise<PartModel> {
  checkOptions(options, [...DATASET_OPTIONS, "executor", "seed"]);
  checkPartsPlan(plan);
  const { seed = 0, signal, executor, onProgress } = options;
  const { patches, ...dataset } = await prepareDataset(photos, options);
  const { label, aspect, landmarks } = dataset;
  const twins = mirrorOrder(landmarks);
  const pairs = plan.parts.map(({ name }) => {
    const index = landmarks.indexOf(name);
    if (index < 0) throw new RangeError(`No box has a landmark named "${name}".`);
    return [...new Set([index, twins[index]])];
  });
  const marked = patches.filter(({ scene }) =>
    scene.objects[0].landmarks.some(({ x }) => Number.isFinite(x)),
  );
  const miner = createMiner({ ...dataset, patches: marked }, plan);

  async function train(
    pass: number,
    name: string,
    passPlan: PassPlan,
    detectorWith: (cascade: Cascade) => Omit<MiningInput["detector"], "aspect">,
  ): Promise<Cascade> {
    const cascade = await trainPass(passPlan, {
      seed,
      landmarkCount: 0,
      mine: (draft, call, effort, task) =>
        miner({ ...detectorWith(draft), aspect }, [seed, pass, call], effort, { ...task, executor }),
      step(index, work) {
        const fraction = (pass + index / (passPlan.tuning.rounds + 1)) / (plan.parts.length + 1);
        const step = index === 0 ? `${name}, start` : `${name}, round ${index} of ${passPlan.tuning.rounds}`;
        return work({ signal, onProgress: () => onProgress?.({ step, fraction }) });
      },
    });
    if (!cascade) throw new RangeError(`The photos give no positive or no negative for ${name}.`);
    return cascade;
  }

  const { features, shape, objectSize, stride, scaleStep } = plan.scan;
  const scanWith = (cascade: Cascade): Scan => ({ features, objectSize, stride, scaleStep, cascade });
  const all = pairs.flat();
  const shared = await train(0, "the shared stages", plan.scan, (draft) => ({
    scan: scanWith(draft),
    verifiers: [],
    target: { wanted: all, spared: all },
  }));
  const scan = scanWith({ ...shared, readouts: [], hinges: shared.hinges?.map(withoutReadouts) });

  const parts: Part[] = [];
  for (const [index, { name, ...own }] of plan.parts.entries()) {
    const [part, twin] = pairs[index];
    const passPlan = { ...own, features, shape, objectSize, landmarks: false };
    const cascade = await train(index + 1, name, passPlan, (draft) => ({
      scan,
      verifiers: [{ features, objectSize, cascade: draft, maxOverlap: 1, carry: 0 }],
      target: { wanted: Array(WINDOWS_PER_PART).fill(part), spared: pairs[index] },
    }));
    parts.push({ name, ...(twin !== undefined && { twin: landmarks[twin] }), cascade });
  }
  const defaults = { threshold: 0.5, minSize: plan.minSize, sizeGrowth: plan.sizeGrowth };
  return { label, aspect, scan, parts, voting: plan.voting, calibration: { gain: 1, bias: 0 }, defaults };
}

const withoutReadouts = (hinge: NonNullable<Cascade["hinges"]>[number]) => ({
  ...hinge,
  gains: hinge.gains.slice(0, 1),
});
