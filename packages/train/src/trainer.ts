// Reads the photos once, and then trains on all of them or on some, as often as it is asked to.
import type { Model } from "@svmface/detector";
import { boxesFor, chooseLabel, type LabelledPhoto, labelsIn, quantile } from "@svmface/detector/internal";
import { areCrops, beforeLabeller, planTraining } from "./auto-plan.js";
import { checkLabellerPlan } from "./check-plan.js";
import { cutDataset, type Dataset, type DatasetOptions, MOST_OBJECTS, withoutPhotos } from "./dataset.js";
import { type LabellerPlan, planLabeller } from "./labeller/plan.js";
import { rareSizesOf } from "./labeller/sizes.js";
import { addLabeller } from "./labeller/train.js";
import { type RunOptions, trainPasses } from "./passes.js";
import type { Plan } from "./plan.js";
import { inTurn, partOf } from "./progress.js";
import { balanceLabels, groupByShape } from "./shapes.js";
import { measureSymmetry, type Symmetry } from "./symmetry.js";
import { calibrateOnVariations } from "./threshold.js";

export interface TrainerOptions extends Omit<DatasetOptions, "onProgress">, RunOptions {
  /** Whether the mirror image of an object is an example of it too. Default: whichever the objects suggest. */
  readonly mirror?: boolean;
  /** Changes the settings that were chosen from the data, for the passes on gradients. */
  readonly plan?: (chosen: Plan) => Plan;
  /** The same, for the labeller. */
  readonly labellerPlan?: (chosen: LabellerPlan) => LabellerPlan;
}

/** Layers learn nothing that holds from fewer objects than this. */
const FEWEST_FOR_LAYERS = 50;

/** Halfway between the symmetry of objects that are mirrored as often as not, and that of those that never are. */
const LEAST_MIRRORED = 0.25;

/** A trial only has to show the scores and the worth of a labeller, so it takes this share of the steps. */
const TRIAL_SHARE = 0.3;

type HeldOut = ReadonlySet<number>;

/** Among several labels, a box that has none is of no known one, and is not background either. */
const ignoreUnnamed = (photo: LabelledPhoto): LabelledPhoto => ({
  ...photo,
  boxes: photo.boxes.map((box) => (box.label === undefined ? { ...box, ignore: true } : box)),
});

/** The labels to learn, and the photos with only the boxes that matter to them. */
function chooseLabels(given: readonly LabelledPhoto[], asked?: string) {
  const named = labelsIn(given).filter((label) => label !== undefined);
  if (asked === undefined && named.length > 1) return { labels: named, photos: given.map(ignoreUnnamed) };
  const label = chooseLabel(given, asked ?? named[0]) ?? "object";
  const photos = given.map((photo) => ({
    ...photo,
    boxes: boxesFor(photo, label).map((box) => ({ ...box, label })),
  }));
  return { labels: [label], photos };
}

export async function createTrainer(given: readonly LabelledPhoto[], options: TrainerOptions) {
  const { labels, photos } = chooseLabels(given, options.label);
  const groups = groupByShape(photos, labels);
  const datasets = await inTurn(groups, options, "Shape", (group, part) =>
    cutDataset(photos, group, part, MOST_OBJECTS / groups.length),
  );
  const symmetries = datasets.map(measureSymmetry);
  const least = (change: keyof Symmetry) => Math.min(...symmetries.map((each) => each[change]));
  const mirror = options.mirror ?? least("mirror") >= LEAST_MIRRORED;
  const objects = datasets.reduce((sum, { patches }) => sum + patches.length, 0);

  function planFor(dataset: Dataset): Plan {
    // Finders of several shapes could not share one list of landmarks.
    const placed = datasets.length > 1 ? { ...dataset, landmarks: [] } : dataset;
    const whole = planTraining(placed, mirror);
    const own = labels.length > 1 ? beforeLabeller(whole) : whole;
    return options.plan?.(own) ?? own;
  }
  const turns = { quarterTurn: least("quarterTurn"), halfTurn: least("halfTurn") };
  const perPhoto = quantile(photos.map(({ boxes }) => boxes.length).filter(Boolean), 0.5);
  const chosen = planLabeller(
    { objects, labels: labels.length, perPhoto },
    {
      ...turns,
      mirror: planFor(datasets[0]).augmentation.mirror,
    },
  );
  const labellerPlan = options.labellerPlan?.(chosen) ?? chosen;
  checkLabellerPlan(labellerPlan);
  const restOf = (heldOut: HeldOut) =>
    datasets.map((dataset) => withoutPhotos(dataset, heldOut)).filter(({ patches }) => patches.length > 0);

  return {
    labels,
    photos,
    /** Whether a labeller is worth trying, where one label does not need it. A crop shows it no surroundings. */
    suitsLayers: objects >= FEWEST_FOR_LAYERS && !areCrops(datasets[0].patches),
    /** Whether objects and background are left without those photos. */
    canSpare: (heldOut: HeldOut) => restOf(heldOut).length > 0 && restOf(heldOut)[0].photos.length > 0,
    /** For each shape, a scan and its verifiers. */
    trainFinders: (heldOut: HeldOut, run: RunOptions): Promise<Model[]> =>
      inTurn(restOf(heldOut), run, "Shape", (dataset, part) =>
        trainPasses(balanceLabels(dataset), planFor(dataset), part),
      ),
    addLabeller(finders: readonly Model[], heldOut: HeldOut, run: RunOptions): Promise<Model> {
      const steps = Math.ceil(labellerPlan.steps * (heldOut.size > 0 ? TRIAL_SHARE : 1));
      const rest = photos.filter((_, i) => !heldOut.has(i));
      const known = { labels, rareSizes: rareSizesOf(labels, restOf(heldOut)) };
      return addLabeller(finders, known, rest, { ...labellerPlan, steps }, partOf(run, 0, 1, "Labeller"));
    },
    calibrateOnVariations: (finder: Model, { seed = 0, ...task }: RunOptions): Promise<Model> =>
      calibrateOnVariations(finder, datasets[0], planFor(datasets[0]), { ...task, seed }),
  };
}

export type Trainer = Awaited<ReturnType<typeof createTrainer>>;
