// What each step of training adds, on the validation photos: npm run example face:ablate -- face|face-open [DATA [FETCHED]]
import type { Model } from "@svmface/detector";
import { readModel } from "@svmface/node";
import { wholeRegion } from "@svmface/rsv-cascade/internal";
import { atFalsePositives, type Plan, type ScanPlan } from "@svmface/train";
import { prepareDataset, trainPasses } from "@svmface/train/internal";
import { readSets, recipeArguments } from "./models.js";
import { GRADIENT_PLAN } from "./plan.js";
import { loadSet, score } from "./scoring.js";

const { name, folders } = recipeArguments();
const validation = await loadSet(folders.data, "validation");

function report(name: string, model: Model) {
  const evaluation = score(model, validation);
  const recalls = [0.1, 1].map((perPhoto) => atFalsePositives(evaluation, perPhoto).recall.toFixed(3));
  console.log(`| ${[name, ...recalls].join(" | ")} |`);
}

const shipped = await readModel(`packages/${name}/models/face.svmf`);
report("The shipped scan alone", { ...shipped, verifiers: [], softness: 0 });
report("and the verifier on gradients", {
  ...shipped,
  verifiers: shipped.verifiers.slice(0, 1),
  softness: 0,
});
report("and the one on learned features", { ...shipped, softness: 0 });
report("and votes", shipped);

// The rest are short trainings, so they compare with each other only.
const dataset = await prepareDataset((await readSets(name, folders)).forGradients);
const brief: Plan = {
  ...GRADIENT_PLAN,
  mining: { patches: 12000, photos: 400, negatives: 24000 },
  softness: 0,
};
const svm = { C: 5, bufferSize: 5000, maxRounds: 4, lln: 0 };
const untuned: ScanPlan = {
  ...brief.scan,
  regions: [wholeRegion(brief.scan.shape)],
  stages: [4, 16, 64],
  recall: [0.9, 0.85, 0.7],
  hinges: 0,
  sharpness: 0.7,
  svm,
  tuning: { rounds: 0, steps: 2500, rate: 3 },
};
const SCANS: Record<string, Partial<ScanPlan>> = {
  "An SVM on random negatives, reduced": { svm: { ...svm, maxRounds: 1 } },
  Bootstrapped: {},
  "Bootstrapped, with LLN": { svm: { ...svm, lln: 1 } },
  "Bootstrapped, with Subset Optimisation": { svm: { ...svm, subsets: true } },
  "Bootstrapped and tuned": { tuning: { ...untuned.tuning, rounds: 3 } },
};
for (const [name, change] of Object.entries(SCANS)) {
  const plan = { ...brief, scan: { ...untuned, ...change }, verifiers: [] };
  report(name, await trainPasses(dataset, plan));
}
