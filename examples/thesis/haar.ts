// Table 1 and Figures 1 to 5 of Rätsch et al., beside Subset Optimisation over dense and over block vectors.
import { operationsOf } from "@svmface/integral-image";
import { evaluateExpansion, pickRows, wrapRows } from "@svmface/kernel";
import { range } from "@svmface/kernel/internal";
import { type Cascade, evaluateCascade } from "@svmface/rsv-cascade";
import { distanceBetween, measureCascade } from "@svmface/rsv-cascade/build";
import { rocCurve } from "@svmface/smo";
import { CASCADES, faceCascade } from "../pixel-detector/cascades.js";
import { bootstrappedSvm } from "../pixel-detector/classifiers.js";
import { PATCH, randomWindows, readEmptyValidation } from "../pixel-detector/data.js";
import { spareFaces } from "../pixel-detector/faces.js";
import { THESIS } from "../pixel-detector/recipes.js";
import { cached } from "./cache.js";
import { labelled } from "./eyes.js";
import { patternsOf, saveRejections, saveVectors } from "./haar-pictures.js";
import { type Curve, savePlot } from "./plot.js";
import { mean, percent, printHeader, printRow } from "./report.js";

const AREA = PATCH.width * PATCH.height;

const [svm] = await bootstrappedSvm(THESIS);
const faces = (await spareFaces(THESIS.framing)).unseen;
const backgrounds = randomWindows(await readEmptyValidation(), 100_000, 3);
const { vectors, labels } = labelled(faces, backgrounds);
const [svmScores] = await cached("validation-scores", async () => evaluateExpansion(svm, vectors));

/** False rejections and false acceptances at a threshold of 0. */
function errorsOf(scores: Float64Array): string[] {
  const accepted = (label: number) => scores.filter((score, i) => score > 0 && labels[i] === label).length;
  return [percent(1 - accepted(1) / faces.shape[0]), percent(accepted(-1) / backgrounds.shape[0], 3)];
}

/** As far as the cascade lets anything through. */
function rocOf(scores: Float64Array): Curve {
  const points = rocCurve(scores, labels).points.filter(({ threshold }) => threshold > -Infinity);
  return points
    .filter((point, i) => point.truePositiveRate !== points[i - 1]?.truePositiveRate && i % 4 === 0)
    .map((point) => [100 * point.falsePositiveRate, 100 * point.truePositiveRate]);
}

function distancesOf({ banks: [bank], stages }: Cascade): Curve {
  const rows = wrapRows(bank.vectors, AREA);
  return [1, 5, 10, 20, 40, 60, 90, 120, 150].map((size) => {
    const set = {
      ...svm,
      vectors: pickRows(rows, range(0, size)),
      weights: new Float64Array(stages[size - 1].weights),
    };
    return [size, distanceBetween(svm, set)];
  });
}

const svmOperations = 2 * AREA * svm.weights.length;
const [distances, rejections, alone, withSvm] = [0, 1, 2, 3].map(() => new Map<string, Curve>());
for (const curves of [alone, withSvm]) curves.set("SVM", rocOf(svmScores));

printHeader(
  "Classifier",
  "FRR",
  "FAR",
  "Reach the SVM",
  "Vectors a patch",
  "Operations a vector",
  "Operations a patch",
  "With the SVM's",
  "Seconds to build",
);
printRow("SVM", ...errorsOf(svmScores), "", svm.weights.length, 2 * AREA, "", svmOperations, "");
for (const [kind, { name }] of Object.entries(CASCADES)) {
  const [cascade, seconds] = await faceCascade(THESIS, kind);
  const { scores, depths } = evaluateCascade(cascade, vectors);
  const passes = (i: number) => depths[i] === cascade.stages.length;
  const final = svmScores.map((score, i) => (passes(i) ? score : -Infinity));
  const { cost, passing } = measureCascade(cascade, backgrounds);
  const prices = patternsOf(cascade).map((pattern) =>
    cascade.banks[0].blocks ? operationsOf(pattern) : 2 * AREA,
  );
  const pricesUpTo = cascade.stages.map(({ weights }) =>
    prices.slice(0, weights.length).reduce((a, b) => a + b),
  );
  const operations = pricesUpTo.reduce(
    (sum, price, s) => sum + (price - (pricesUpTo[s - 1] ?? 0)) * (passing[s - 1] ?? 1),
    0,
  );
  const reaching = passing[passing.length - 1];
  const costs = [
    cost.toFixed(1),
    ...[mean(prices), operations, operations + reaching * svmOperations].map(Math.round),
  ];
  printRow(name, ...errorsOf(final), percent(reaching, 2), ...costs, seconds);

  rejections.set(
    name,
    pricesUpTo.map((price, s) => [price, 100 * (1 - passing[s])]),
  );
  if (!kind.endsWith("refitted")) distances.set(name, distancesOf(cascade));
  alone.set(name, rocOf(svmScores.map((_, i) => (passes(i) ? scores[i] : -Infinity))));
  withSvm.set(name, rocOf(final));
}

await savePlot("haar-distance.svg", {
  title: "Distance from the SVM",
  x: { label: "vectors", ticks: [0, 25, 50, 75, 100, 125, 150] },
  y: { label: "‖w − w̄‖", ticks: [240, 260, 280, 300, 320, 340, 360] },
  curves: distances,
});
await savePlot("haar-rejection.svg", {
  title: "Backgrounds rejected",
  x: { label: "operations spent", ticks: [30, 100, 1000, 10_000, 100_000], log: true },
  y: { label: "rejected, %", ticks: [0, 20, 40, 60, 80, 100] },
  curves: rejections,
});
const axes = {
  x: { label: "false acceptances, %", ticks: [0.001, 0.01, 0.1, 1], log: true },
  y: { label: "recall, %", ticks: [40, 50, 60, 70, 80, 90, 100] },
};
await savePlot("haar-roc.svg", { title: "The cascades alone", ...axes, curves: alone });
await savePlot("haar-roc-svm.svg", { title: "With the SVM last", ...axes, curves: withSvm });

const [[dense], [blocks]] = [await faceCascade(THESIS, "rvm"), await faceCascade(THESIS, "haar-rvm")];
await saveVectors(dense, blocks);
await saveRejections(blocks, (patch) => evaluateExpansion(svm, wrapRows(patch, AREA))[0] > 0);
