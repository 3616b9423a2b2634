// The labeller: layers that learn to tell all labels and the background apart, an SVM on their outputs that gives the verdict, and
// read-outs for the sides and the labels.
import { decodeModel, encodeModel, iou, type Labeller, type Model } from "@svmface/detector";
import { type LabelledPhoto, quantile, SIDE_READOUTS } from "@svmface/detector/internal";
import { createRandom, wrapRows } from "@svmface/kernel";
import { trainLayers, type WindowPool } from "@svmface/layers";
import { loadStep } from "../checkpoints.js";
import { hashInto, hashOf } from "../dataset.js";
import { describeWindows } from "../learned/describe.js";
import { addReadouts } from "../learned/readouts.js";
import { trainVerdict } from "../learned/verdict.js";
import type { RunOptions } from "../passes.js";
import { partOf } from "../progress.js";
import { loosen, tighten } from "./budget.js";
import { type BoxPatch, type BoxPatches, cutBoxPatches } from "./patches.js";
import type { LabellerPlan } from "./plan.js";
import { createBoxDrawer } from "./windows.js";

/** The objects' share of a batch, and how much more often the hard ones are drawn. Some hard negatives are objects without a box. */
const OBJECTS = { share: 0.5, focus: 4 };
const NEGATIVES = { share: 0.5, focus: 8 };
/** A label's read-out is fitted to this on its own objects, and to 0 on the others: the log-odds of a clear case. */
const SURE = 10;

function poolsOf(patches: BoxPatches, plan: LabellerPlan) {
  const drawWindow = createBoxDrawer(patches, plan);
  const poolOf = (list: readonly BoxPatch[], onObject: boolean, mix: typeof OBJECTS): WindowPool => ({
    ...mix,
    size: list.length,
    draw: (index, random) => drawWindow(list[index], onObject, random),
  });
  const lists = patches.objects.filter(({ length }) => length > 0);
  // By the root of their numbers, so that a rare label still counts.
  const total = lists.reduce((sum, { length }) => sum + Math.sqrt(length), 0);
  return {
    objects: lists.map((list) =>
      poolOf(list, true, { ...OBJECTS, share: (OBJECTS.share * Math.sqrt(list.length)) / total }),
    ),
    negatives: [poolOf(patches.negatives, false, NEGATIVES)],
  };
}

async function trainPass(
  patches: BoxPatches,
  plan: LabellerPlan,
  key: string,
  options: RunOptions,
): Promise<Pick<Labeller, "features" | "cascade">> {
  const { architecture, steps, batchSize, rate, readoutWeight, svm } = plan;
  const { seed = 0, checkpoints, executor, signal } = options;
  const { objects, negatives } = poolsOf(patches, plan);
  const features = await trainLayers([...objects, ...negatives], {
    ...{ architecture, steps, batchSize, rate, seed, executor, signal },
    labels: patches.objects.length,
    targetWeights: SIDE_READOUTS.map(() => readoutWeight),
    checkpoint: checkpoints && {
      load: () => checkpoints.load(key),
      save: (bytes) => checkpoints.save(key, bytes),
    },
    onProgress: partOf(options, 0, 0.92).onProgress,
  });

  const task = { signal, onProgress: partOf(options, 0.92, 1).onProgress };
  const random = createRandom(seed, -1);
  const positives = await describeWindows(features, objects, svm.windows / 2, random, task);
  const others = await describeWindows(features, negatives, svm.windows / 2, random, task);
  const verdict = await trainVerdict(positives.vectors, others.vectors, plan, { seed, ...task });
  const sides = SIDE_READOUTS.length;
  const targets = positives.labels.flatMap((label, row) => [
    ...positives.targets.subarray(row * sides, (row + 1) * sides),
    ...patches.objects.map((_, index) => (index + 1 === label ? SURE : 0)),
  ]);
  const rows = wrapRows(Float32Array.from(targets), sides + patches.objects.length);
  return { features, cascade: addReadouts(verdict, positives.vectors, rows) };
}

/** The IoU above which two detections are one object: a little more than nearly all of the labelled objects overlap. */
function maxOverlapIn(photos: readonly LabelledPhoto[]): number {
  const overlaps = photos.flatMap(({ boxes }) =>
    boxes.map((box) =>
      boxes.reduce(
        (most, other) =>
          other === box || other.label !== box.label || other.ignore ? most : Math.max(most, iou(box, other)),
        0,
      ),
    ),
  );
  return Math.min(0.55, Math.max(0.35, quantile(overlaps, 0.98) + 0.1));
}

/** One model of the `finders`, each for the labels of one shape, and a labeller that is trained to follow them. */
export async function addLabeller(
  finders: readonly Model[],
  { labels, rareSizes }: Pick<Labeller, "labels" | "rareSizes">,
  photos: readonly LabelledPhoto[],
  plan: LabellerPlan,
  options: RunOptions,
): Promise<Model> {
  const { seed = 0, checkpoints, signal } = options;
  const history = finders.reduce((hash, finder) => hashInto(hash, encodeModel(finder)), 0);
  const key = hashOf([labels, plan, seed, photos.map(({ boxes }) => boxes)], history).toString(16);
  const saved = await loadStep(checkpoints, key, decodeModel);
  if (saved) return saved;

  const { negatives, objectSize, maxOverlap, carry, looks } = plan;
  const { onProgress } = partOf(options, 0, 0.1);
  const budget = { ...plan, share: 1 / finders.length };
  const loose: Model[] = [];
  for (const finder of finders) loose.push(await loosen(finder, photos, budget));
  const patches = await cutBoxPatches(loose, labels, photos, { negatives, seed, signal, onProgress });
  const pass = await trainPass(patches, plan, `${key}-layers`, partOf(options, 0.1, 1));
  const frugal: Model[] = [];
  for (const finder of loose) frugal.push(await tighten(finder, photos, budget));
  // All finders search the sizes of the one whose objects are smallest.
  const [first, ...others] = frugal.sort((a, b) => a.defaults.minSize - b.defaults.minSize);
  const model: Model = {
    ...first,
    label: labels.join(", "),
    labeller: {
      ...{ ...pass, objectSize, maxOverlap, carry, looks, labels, rareSizes },
      finders: others.map(({ aspect, scan, verifiers }) => ({ aspect, scan, verifiers })),
    },
    softness: 1,
    maxOverlap: maxOverlapIn(photos),
  };
  await checkpoints?.save(key, encodeModel(model));
  return model;
}
