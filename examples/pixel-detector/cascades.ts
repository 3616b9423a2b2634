// Cascades for the bootstrapped classifier: the thesis's (§7.2.4), the 2004 paper's two, and the methods joined.

import { type Expansion, evaluateExpansion, pickRows, type Rows } from "@svmface/kernel";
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
import { bootstrappedSvm, dimSvm } from "./classifiers.js";
import { dimFaces, randomWindows, readBackgrounds, SHAPE, spareFaces } from "./data.js";

/** The share of the faces that the SVM accepts which a cascade must let through. */
const RECALL = 0.95;
const SIZE = 150;
const REFITTED_EXITS = [2, 4, 6, 8, 11, 15, 20, 30, 45, 65, 100, SIZE];

/** The faces that set the thresholds. One that the SVM rejects would be lost in the last stage anyway. */
async function calibrationFaces(svm: Expansion, faces?: Rows) {
  const calibration = faces ?? (await spareFaces()).calibration;
  const scores = evaluateExpansion(svm, calibration);
  return pickRows(
    calibration,
    range(0, scores.length).filter((i) => scores[i] > 0),
  );
}

async function subsets(svm: Expansion, blocks: boolean): Promise<Cascade> {
  return buildSubsetCascade(svm, {
    size: SIZE,
    blocks,
    shape: SHAPE,
    positives: await calibrationFaces(svm),
    negatives: randomWindows(await readBackgrounds(), 23_000, 2),
    recall: RECALL,
    // Long merges are slow to build, and most so with block vectors, each of which is annealed anew in every trial.
    maxSubset: blocks ? 2 : 3,
  });
}

async function greedy(svm: Expansion, blocks: boolean | BlockOptions): Promise<Cascade> {
  const open = await buildRomdhaniCascade(svm, { size: SIZE, blocks, shape: SHAPE });
  return setThresholds(open, await calibrationFaces(svm), { recall: RECALL });
}

/** In neither paper: the same vectors, under fewer stages whose weights are trained to classify. */
async function refitted(svm: Expansion, original: string): Promise<Cascade> {
  const [cascade] = await faceCascade(original);
  const stages = REFITTED_EXITS.map((size) => cascade.stages[size - 1]);
  const positives = await calibrationFaces(svm);
  const negatives = randomWindows(await readBackgrounds(), 300_000, 2);
  return refitStages({ ...cascade, stages }, { positives, negatives, recall: RECALL });
}

export const CASCADES: Record<string, { name: string; build(svm: Expansion): Promise<Cascade> }> = {
  rvm: { name: "RVM", build: (svm) => greedy(svm, false) },
  "haar-rvm": { name: "H-RVM", build: (svm) => greedy(svm, true) },
  "haar-rvm-coarse": { name: "H-RVM, price 0.2", build: (svm) => greedy(svm, { price: 0.2 }) },
  subset: { name: "Subset", build: (svm) => subsets(svm, false) },
  "haar-subset": { name: "H-Subset", build: (svm) => subsets(svm, true) },
  "rvm-refitted": { name: "RVM, refitted", build: (svm) => refitted(svm, "rvm") },
  "haar-rvm-refitted": { name: "H-RVM, refitted", build: (svm) => refitted(svm, "haar-rvm") },
};

/** One of `CASCADES`, with its thresholds set and without the SVM; and the seconds that it took to build. */
export async function faceCascade(kind: string): Promise<[Cascade, string]> {
  const [svm] = await bootstrappedSvm();
  return cached(kind, () => CASCADES[kind].build(svm));
}

/** A refitted RVM for the classifier of dim faces. */
export const dimCascade = () =>
  cached("dim-rvm", async () => {
    const [svm] = await dimSvm();
    const open = await buildRomdhaniCascade(svm, { exits: REFITTED_EXITS, shape: SHAPE });
    const positives = await calibrationFaces(svm, await dimFaces("calibration"));
    const negatives = randomWindows(await readBackgrounds(), 300_000, 2);
    return refitStages(open, { positives, negatives, recall: RECALL });
  });
