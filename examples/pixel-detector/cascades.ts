// Cascades for the bootstrapped classifier: the thesis's (§7.2.4), the 2004 paper's two, and the methods joined.

import { evaluateExpansion, pickRows } from "@svmface/kernel";
import { range } from "@svmface/kernel/internal";
import type { Cascade } from "@svmface/rsv-cascade";
import {
  type BlockOptions,
  buildRomdhaniCascade,
  buildSubsetCascade,
  refitStages,
  setThresholds,
} from "@svmface/rsv-cascade/build";
import { cached } from "../thesis/cache.js";
import { bootstrappedSvm } from "./classifiers.js";
import { randomWindows, readBackgrounds, SHAPE } from "./data.js";
import type { Recipe } from "./recipes.js";

/** The share of the faces that the SVM accepts which a cascade must let through. */
const RECALL = 0.95;
const SIZE = 150;
const REFITTED_EXITS = [2, 4, 6, 8, 11, 15, 20, 30, 45, 65, 100, SIZE];

/** The faces that set the thresholds. One that the SVM rejects would be lost in the last stage anyway. */
async function calibrationFaces(recipe: Recipe) {
  const [svm] = await bootstrappedSvm(recipe);
  const calibration = await recipe.faces("calibration");
  const scores = evaluateExpansion(svm, calibration);
  return pickRows(
    calibration,
    range(0, scores.length).filter((i) => scores[i] > 0),
  );
}

async function subsets(recipe: Recipe, blocks: boolean): Promise<Cascade> {
  const [svm] = await bootstrappedSvm(recipe);
  return buildSubsetCascade(svm, {
    size: SIZE,
    blocks,
    shape: SHAPE,
    positives: await calibrationFaces(recipe),
    negatives: randomWindows(await readBackgrounds(), 23_000, 2),
    recall: RECALL,
    // Long merges are slow to build, and most so with block vectors, each of which is annealed anew in every trial.
    maxSubset: blocks ? 2 : 3,
  });
}

async function greedy(recipe: Recipe, blocks: boolean | BlockOptions): Promise<Cascade> {
  const [svm] = await bootstrappedSvm(recipe);
  const open = await buildRomdhaniCascade(svm, { size: SIZE, blocks, shape: SHAPE });
  return setThresholds(open, await calibrationFaces(recipe), { recall: RECALL });
}

/** In neither paper: the same vectors, under fewer stages whose weights are trained to classify. */
async function refitted(recipe: Recipe, original: string): Promise<Cascade> {
  const [cascade] = await faceCascade(recipe, original);
  const stages = REFITTED_EXITS.map((size) => cascade.stages[size - 1]);
  const positives = await calibrationFaces(recipe);
  const negatives = randomWindows(await readBackgrounds(), 300_000, 2);
  return refitStages({ ...cascade, stages }, { positives, negatives, recall: RECALL });
}

export const CASCADES: Record<string, { name: string; build(recipe: Recipe): Promise<Cascade> }> = {
  rvm: { name: "RVM", build: (recipe) => greedy(recipe, false) },
  "haar-rvm": { name: "H-RVM", build: (recipe) => greedy(recipe, true) },
  "haar-rvm-coarse": { name: "H-RVM, price 0.2", build: (recipe) => greedy(recipe, { price: 0.2 }) },
  subset: { name: "Subset", build: (recipe) => subsets(recipe, false) },
  "haar-subset": { name: "H-Subset", build: (recipe) => subsets(recipe, true) },
  "rvm-refitted": { name: "RVM, refitted", build: (recipe) => refitted(recipe, "rvm") },
  "haar-rvm-refitted": { name: "H-RVM, refitted", build: (recipe) => refitted(recipe, "haar-rvm") },
};

/** One of `CASCADES`, with its thresholds set and without the SVM; and the seconds that it took to build. */
export async function faceCascade(recipe: Recipe, kind: string): Promise<[Cascade, string]> {
  // The SVM's time is not the cascade's.
  await bootstrappedSvm(recipe);
  return cached(`${recipe.id}-${kind}`, () => CASCADES[kind].build(recipe));
}
