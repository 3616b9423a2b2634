// Figures 4.3 to 4.5: five cascades for one eye SVM, under two threshold rules, beside joint tuning.
import { createRandom, evaluateExpansion, pickRows, toRows, wrapRows } from "@svmface/kernel";
import { range } from "@svmface/kernel/internal";
import { type Cascade, evaluateCascade } from "@svmface/rsv-cascade";
import {
  buildBurgesCascade,
  buildOptimalSetCascade,
  buildPairCascade,
  buildReducedSet,
  buildRomdhaniCascade,
  buildSubsetCascade,
  distanceBetween,
  marginRule,
  measureCascade,
  refineReducedSet,
  setThresholds,
  type ThresholdRule,
  tuneCascade,
} from "@svmface/rsv-cascade/build";
import { createSolver } from "@svmface/smo";
import {
  acceptedShare,
  backgroundPatches,
  eyePatches,
  hardNegatives,
  kernelOf,
  labelled,
  loadEvaluationSet,
  loadFaces,
} from "./eyes.js";
import { type Curve, savePlot } from "./plot.js";
import { mean, percent, printHeader, printRow, savePatches, spread } from "./report.js";

const SIZE = 150;
const SEEDS = [1, 2, 3];
/** The stages of the Burges and the tuned cascades. Burges's share nothing, so all 150 would take 11,325 vectors. */
const SIZES = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 150];

const random = createRandom(1);
const faces = await loadFaces("train");
const eyes = eyePatches(faces.slice(0, 500));
const hard = await hardNegatives(eyes, backgroundPatches(faces, 20_000, random), random);
const svm = await createSolver({ kernel: kernelOf(1000), C: 13 })(labelled(eyes, hard));
// The rule of §4.5 presumes that the SVM accepts every positive.
const scores = evaluateExpansion(svm, eyes);
const positives = pickRows(
  eyes,
  range(0, scores.length).filter((i) => scores[i] > 0),
);
const negatives = backgroundPatches(faces, 10_000, random);
const unseen = await loadEvaluationSet();
console.log(
  `The SVM has ${svm.weights.length} support vectors and accepts ${positives.shape[0]} of its ${eyes.shape[0]} eyes.`,
  `Unseen, it accepts ${percent(acceptedShare(svm, unseen.eyes))} of the eyes`,
  `and ${percent(acceptedShare(svm, unseen.backgrounds))} of the backgrounds.`,
);

printHeader("Vectors", "Distance after phase 1", "After phase 2");
const phases: [number, number][][] = [[], []];
for (const size of [1, 2, 5, 10, 20, 50, 100, 150]) {
  const greedy = await buildReducedSet(svm, { size });
  const joint = await refineReducedSet(svm, greedy);
  const distances = [greedy, joint].map((set) => distanceBetween(svm, set));
  for (const [i, distance] of distances.entries()) phases[i].push([size, distance]);
  printRow(size, ...distances.map((distance) => distance.toFixed(1)));
}
await savePlot("phases.svg", {
  title: "Distance from the SVM",
  x: { label: "vectors", ticks: [0, 25, 50, 75, 100, 125, 150] },
  y: { label: "‖w − w̄‖", ticks: [0, 10, 20, 30, 40, 50, 60] },
  curves: new Map(phases.map((curve, i) => [`Phase ${i + 1}`, curve])),
});

/** Tunes a Romdhani cascade on the same examples. Each stage learns from the negatives that reached it before. */
function tune(cascade: Cascade, seed: number): Promise<Cascade> {
  const { depths } = evaluateCascade(setThresholds(cascade, positives), negatives);
  const reaching = (stage: number) => range(0, depths.length).filter((i) => depths[i] >= stage);
  const pools = cascade.stages.map((_, stage) => pickRows(negatives, reaching(stage)));
  return tuneCascade(cascade, { positives, negatives: pools }, { seed });
}

const rules: Record<string, ThresholdRule> = { margin: marginRule(svm, positives), recall: { recall: 0.95 } };
const open = [];
for (const seed of SEEDS) {
  const romdhani = await buildRomdhaniCascade(svm, { size: SIZE, seed });
  const untuned = { ...romdhani, stages: SIZES.map((size) => romdhani.stages[size - 1]) };
  const burges = await buildBurgesCascade(svm, { exits: SIZES, seed });
  open.push({ romdhani, burges, untuned, tuned: await tune(untuned, seed) });
}

for (const [ruleName, rule] of Object.entries(rules)) {
  const runs: Record<string, Cascade>[] = [];
  for (const [i, seed] of SEEDS.entries()) {
    const options = { size: SIZE, seed, positives, negatives, ...rule };
    runs.push({
      Romdhani: setThresholds(open[i].romdhani, positives, rule),
      "Burges, 14 stages": setThresholds(open[i].burges, positives, rule),
      "Pair Optimisation": await buildPairCascade(svm, options),
      "Optimal Set": await buildOptimalSetCascade(svm, options),
      "Subset, as published": await buildSubsetCascade(svm, { ...options, overlap: false }),
      "Subset, overlapping": await buildSubsetCascade(svm, options),
      "Romdhani, 14 stages": setThresholds(open[i].untuned, positives, rule),
      "The same, tuned": setThresholds(open[i].tuned, positives, rule),
    });
  }

  console.log(`\nThresholds by ${JSON.stringify(rule)}:`);
  printHeader("Cascade", "Cost, own negatives", "Cost, unseen", "False positives", "Recall");
  const curves = new Map<string, Curve>();
  for (const name of Object.keys(runs[0])) {
    const [own, other, found] = [negatives, unseen.backgrounds, unseen.eyes].map((patches) =>
      runs.map((run) => measureCascade(run[name], patches)),
    );
    const costs = [own, other].map((measures) =>
      spread(
        measures.map(({ cost }) => cost),
        1,
      ),
    );
    const shares = [other, found].map((measures) =>
      percent(mean(measures.map(({ passing }) => passing[passing.length - 1]))),
    );
    printRow(name, ...costs, ...shares);
    curves.set(
      name,
      runs[0][name].stages.map(({ weights }, s) => [
        weights.length,
        mean(other.map(({ passing }) => 100 * passing[s])),
      ]),
    );
  }
  await savePlot(`rejection-${ruleName}.svg`, {
    title: `Unseen backgrounds that still pass, under the ${ruleName} rule`,
    x: { label: "kernel evaluations spent", ticks: [1, 2, 5, 10, 20, 50, 100, 200, 400], log: true },
    y: { label: "passing, %", ticks: [0.2, 0.5, 1, 2, 5, 10, 20, 50, 100], log: true },
    curves,
  });
  if (ruleName === "recall") {
    const firstVectors = ({ banks }: Cascade) => toRows(wrapRows(banks[0].vectors, eyes.shape[1]).hi(16));
    const shown = ["Romdhani", "Subset, overlapping", "The same, tuned"];
    await savePatches(
      "vectors.png",
      shown.map((name) => firstVectors(runs[0][name])),
    );
  }
}
