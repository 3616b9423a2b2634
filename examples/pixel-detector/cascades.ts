// Cascades for the bootstrapped classifier: the thesis's (§7.2.4), the 2004 paper's two, and the methods joined.
import { type Expansion, evaluateExpansion, pickRows, type Rows } from "@svmface/kernel";
import { range } from "@svmface/kernel/internal";
import type { Cascade } from "@svmface/rsv-cascade";
import {
  buildRomdhaniCascade,
  buildSubsetCascade,
  refitStages,
  setThresholds,
} from "@svmface/rsv-cascade/build";
import { cached } from "../thesis/cache.js";
import { bootstrappedSvm, variedSvm } from "./classifiers.js";
import { randomWindows, readBackgrounds, SHAPE, spareFaces, variedFaces } from "./data.js";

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
    // Each vector of each trial merge is annealed anew, so long merges of block vectors are slow to build.
    maxSubset: blocks ? 3 : 8,
  });
}

async function greedy(svm: Expansion, blocks: boolean): Promise<Cascade> {
  const open = await buildRomdhaniCascade(svm, { size: SIZE, blocks, shape: SHAPE });
  return setThresholds(open, await calibrationFaces(svm), { recall: RECALL });
}

/** In neither paper: the same vectors, under fewer stages whose weights are trained to classify. */
async function refitted(svm: Expansion, original: string): Promise<Cascade> {
  const [cascade] = await faceCascade(original);
  const stages = REFITTED_EXITS.map((size) => cascade.stages[size - 1]);
  const positives = await calibrationFaces(svm);
  const negatives = randomWindows(await readBackgrounds(), 1_000_000, 2);
  return refitStages({ ...cascade, stages }, { positives, negatives, recall: RECALL });
}

export const CASCADES: Record<string, { name: string; build(svm: Expansion): Promise<Cascade> }> = {
  rvm: { name: "RVM", build: (svm) => greedy(svm, false) },
  "haar-rvm": { name: "H-RVM", build: (svm) => greedy(svm, true) },
  subset: { name: "Subset", build: (svm) => subsets(svm, false) },
  "haar-subset": { name: "H-Subset", build: (svm) => subsets(svm, true) },
  "rvm-refitted": { name: "RVM, refitted", build: (svm) => refitted(svm, "rvm") },
  "haar-rvm-refitted": { name: "H-RVM, refitted", build: (svm) => refitted(svm, "haar-rvm") },
  "haar-subset-refitted": { name: "H-Subset, refitted", build: (svm) => refitted(svm, "haar-subset") },
};

/** One of `CASCADES`, with its thresholds set and without the SVM; and the seconds that it took to build. */
export async function faceCascade(kind: string): Promise<[Cascade, string]> {
  const [svm] = await bootstrappedSvm();
  return cached(kind, () => CASCADES[kind].build(svm));
}

/** A refitted RVM for the classifier of varied faces. */
export const variedCascade = () =>
  cached("varied-rvm", async () => {
    const [svm] = await variedSvm();
    const open = await buildRomdhaniCascade(svm, { exits: REFITTED_EXITS, shape: SHAPE });
    const positives = await calibrationFaces(svm, await variedFaces("calibration"));
    const negatives = randomWindows(await readBackgrounds(), 500_000, 2);
    return refitStages(open, { positives, negatives, recall: RECALL });
  });
