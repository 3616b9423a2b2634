// One pass on learned features: first its layers, then on their outputs its verdict and its read-outs.
import type { Pass } from "@svmface/detector";
import { POSE_READOUTS } from "@svmface/detector/engine";
import { layoutOf } from "@svmface/image";
import { createRandom, type TaskOptions, wrapRows } from "@svmface/kernel";
import { type LayerOptions, trainLayers, type WindowPool } from "@svmface/layers";
import { describeWindows } from "./describe.js";
import type { Patch } from "./patches.js";
import type { LearnedPassPlan, LearnedVerifierPlan } from "./plan.js";
import { addReadouts } from "./readouts.js";
import { trainVerdict } from "./verdict.js";
import { createWindowDrawer, type Patches } from "./windows.js";

export type PassOptions = Pick<LayerOptions, "executor" | "checkpoint" | "signal" | "onProgress"> & {
  readonly seed: number;
};

/** Each pool's share of a batch, and how much more often its hard examples are drawn. Most negatives are soon easy. */
const OBJECTS = { share: 0.4, focus: 6 };
const NEGATIVES = { share: 0.6, focus: 40 };
export const READOUT_WINDOWS = 20000;

const readoutCountOf = ({ mirroredLandmarks }: Patches) =>
  POSE_READOUTS.length + 2 * mirroredLandmarks.length;

function poolsOf(patches: Patches, plan: LearnedPassPlan): Record<"objects" | "negatives", WindowPool[]> {
  const drawWindow = createWindowDrawer(patches, plan);
  const poolOf = (list: readonly Patch[], { share, focus }: typeof OBJECTS, part: number): WindowPool[] =>
    list.length === 0
      ? []
      : [
          {
            size: list.length,
            share: share * part,
            focus,
            draw: (index, random) => drawWindow(list[index], random),
          },
        ];
  const { roomy, tight, tightShare } = patches.objects;
  return {
    objects: [...poolOf(roomy, OBJECTS, 1 - tightShare), ...poolOf(tight, OBJECTS, tightShare)],
    negatives: poolOf(patches.negatives, NEGATIVES, 1),
  };
}

/** A plan without an SVM gives a pass that rejects nothing. */
export async function trainLearnedPass(
  patches: Patches,
  plan: LearnedPassPlan | LearnedVerifierPlan,
  options: PassOptions,
): Promise<Pass> {
  const { architecture, objectSize, steps, batchSize, rate, readoutWeight } = plan;
  const readoutCount = readoutCountOf(patches);
  const { objects, negatives } = poolsOf(patches, plan);
  const features = await trainLayers([...objects, ...negatives], {
    ...{ architecture, steps, batchSize, rate, ...options },
    targetWeights: Array(readoutCount).fill(readoutWeight),
  });

  const { seed, signal } = options;
  const task: TaskOptions = {
    signal,
    onProgress: (now) => options.onProgress?.({ ...now, loss: Number.NaN }),
  };
  const random = createRandom(seed, -1);
  const describe = (pools: WindowPool[], count: number) =>
    describeWindows(features, pools, Math.ceil(count), random, task);
  async function verdictFor(verifier: LearnedVerifierPlan) {
    const positives = await describe(objects, verifier.svm.windows / 4);
    const others = await describe(negatives, (3 * verifier.svm.windows) / 4);
    return trainVerdict(positives.vectors, others.vectors, verifier, { seed, ...task });
  }
  const verdict =
    "svm" in plan
      ? await verdictFor(plan)
      : {
          shape: { columns: 1, rows: 1, channels: layoutOf(features).channels },
          banks: [],
          stages: [{ weights: new Float32Array(0), bias: 0, threshold: -Infinity }],
          readouts: [],
        };
  const { vectors, targets } = await describe(objects, Math.min(READOUT_WINDOWS, steps * batchSize));
  return { features, objectSize, cascade: addReadouts(verdict, vectors, wrapRows(targets, readoutCount)) };
}
