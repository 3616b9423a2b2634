import { checkOptions, demand, demandCount } from "@svmface/checks";
import {
  createRandom,
  type ExampleSource,
  type Examples,
  type Expansion,
  type Matrix,
  type Random,
  toRows,
} from "@svmface/kernel";
import { dimensionOf } from "@svmface/rsv-cascade/internal";
import { checkModel } from "../check.js";
import { createModel } from "../create-model.js";
import { MODEL_KIND } from "../format.js";
import { createEngine } from "../frame.js";
import type { Model } from "../model.js";
import { sizesFor } from "../options.js";
import { boxOf } from "../pose.js";
import { scanWindows } from "../scan.js";
import { isBackground } from "./background.js";
import type { ObjectWindow } from "./objects.js";
import { boxesFor, imageOf, type LabelledPhoto } from "./photo.js";
import { createNegativeSampler, rejectingCascade } from "./sampler.js";

export interface HardNegativeOptions {
  /** The window that `describeObjects` chose. */
  readonly window: ObjectWindow;
  /** Vectors of the objects, with which every pass begins. */
  readonly positives: Matrix;
  /** Makes a detector of the classifier so far. Its scan is run on the photos. */
  readonly toModel: (classifier: Expansion) => Model | Promise<Model>;
  /** About the most negatives in a pass, shared evenly among the photos. Default: 10,000. */
  readonly count?: number;
  readonly seed?: number;
}

/** A window is background if its IoU with every object is below this, so badly placed windows on an object count. */
const MAX_OVERLAP = 0.35;
const BATCH_ROWS = 1000;

const labelled = (vectors: Matrix, count: number, label: number): Examples => ({
  vectors,
  labels: new Int8Array(count).fill(label),
});

/** For each photo, some of the background that reaches the scan's last stage, and the best-scoring that passes it. */
async function* mine(
  model: Model,
  photos: readonly LabelledPhoto[],
  label: string,
  quota: number,
  random: Random,
) {
  const { scan, aspect } = model;
  const engine = createEngine([scan]);
  for (const photo of photos) {
    const boxes = boxesFor(photo, label);
    const labels = {
      objects: boxes.filter(({ ignore }) => !ignore),
      ignored: boxes.filter(({ ignore }) => ignore),
      partial: photo.partial,
    };
    yield engine(await imageOf(photo), (frame) => {
      const sampler = createNegativeSampler(
        frame,
        scan,
        quota,
        (guess) => isBackground(boxOf(guess, aspect), labels, MAX_OVERLAP),
        random,
      );
      scanWindows(frame, [{ scan, ...sizesFor(model, frame) }], 0, sampler.visit);
      return sampler.pools().slice(-2).flat();
    });
  }
}

/**
 * A source of examples for bootstrapping. Each pass gives the positives, and then windows of the photos' background:
 * at random while there is no classifier, and after that those which its detector finds hardest to reject.
 * @throws TypeError or RangeError, naming the option that cannot be used.
 * @example
 * const source = hardNegatives(photos, { window, positives: vectors, toModel });
 * const svm = await trainIncrementalValidating(source, { solver, maxRounds: 8 });
 */
export function hardNegatives(photos: readonly LabelledPhoto[], options: HardNegativeOptions): ExampleSource {
  checkOptions(options, ["window", "positives", "toModel", "count", "seed"]);
  const { window, toModel, count = 10000, seed = 0 } = options;
  demand(typeof toModel === "function", "toModel", toModel, "a function from a classifier to a model");
  demand(Boolean(window?.shape), "window", window, "the one that describeObjects gives");
  demandCount("count", count);
  const positives = toRows(options.positives);
  const [rows, columns] = positives.shape;
  const dimension = dimensionOf(window.shape);
  demand(columns === dimension, "The positives' length", columns, `the window's, ${dimension}`);
  const rejecting = createModel({ ...window, cascade: rejectingCascade(window.shape) });
  const quota = Math.ceil(count / photos.length);

  return async function* (classifier) {
    const model = classifier ? await toModel(classifier) : rejecting;
    checkModel(model, MODEL_KIND);
    yield labelled(positives, rows, 1);
    // The number of support vectors tells one pass from the next, so that each samples other windows.
    const random = createRandom(seed, classifier?.weights.length ?? 0);
    let batch: Uint8Array[] = [];
    for await (const vectors of mine(model, photos, window.label, quota, random)) {
      batch = batch.concat(vectors);
      if (batch.length < BATCH_ROWS) continue;
      yield labelled(batch, batch.length, -1);
      batch = [];
    }
    if (batch.length > 0) yield labelled(batch, batch.length, -1);
  };
}
