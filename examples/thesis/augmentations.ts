// Figures 6.2 to 6.6: what each augmentation does for accuracy, and what it costs in support vectors.
import { trainIncrementalValidating } from "@svmface/approx-train";
import { fitPca, imageSamples, llnSamples, pcaSamples, type Samples } from "@svmface/augment-lln";
import { createRandom, pickRows, stackRows } from "@svmface/kernel";
import { range } from "@svmface/kernel/internal";
import {
  backgroundPatches,
  eyeObjects,
  eyePatches,
  eyeSolver,
  labelled,
  loadEvaluationSet,
  loadFaces,
  PATCH,
  ROC_AXES,
  rocCurveOf,
  rocOf,
  SHIFTS_AND_SCALES,
} from "./eyes.js";
import { savePlot } from "./plot.js";
import { printHeader, printRow, savePatches, spread } from "./report.js";

const SEEDS = [1, 2, 3];
const EXACT = "None, exact";
/** Left out of the plot, which is crowded. */
const SMALL_NEIGHBOURHOODS = "LLN, k = 3";
const FACES = 250;
const BACKGROUNDS = 50_000;
/** New samples for each eye, which makes the set 20 times as large. */
const FACTOR = 19;
const ROTATIONS = Array.from({ length: FACTOR }, (_, i) => ({ rotation: (60 * i) / (FACTOR - 1) - 30 }));

const evaluation = await loadEvaluationSet();
const results = new Map<string, { size: number; recallAt: (rate: number) => number }[]>();

for (const seed of SEEDS) {
  const faces = (await loadFaces("train", seed)).slice(0, FACES);
  const eyes = eyePatches(faces);
  const backgrounds = backgroundPatches(faces, BACKGROUNDS, createRandom(seed));
  const lln = (neighbours: number, extension = 0) =>
    llnSamples(eyes, { factor: FACTOR, neighbours, extension, seed });
  const additions: Record<string, Samples> = {
    [EXACT]: [],
    "None, approximate": [],
    [SMALL_NEIGHBOURHOODS]: lln(3),
    "LLN, k = 10": lln(10),
    "LLN, k = 40": lln(40),
    "Extended LLN, k = 10": lln(10, 2),
    "PCA, 100 components": pcaSamples(fitPca(eyes, { components: 100 }), {
      count: FACTOR * eyes.shape[0],
      seed,
    }),
    "Translation and scale": imageSamples(eyeObjects(faces), {
      ...PATCH,
      variations: SHIFTS_AND_SCALES.slice(1),
    }),
    Rotation: imageSamples(eyeObjects(faces), { ...PATCH, variations: ROTATIONS }),
  };
  for (const [name, samples] of Object.entries(additions)) {
    const examples = labelled(stackRows([eyes, ...samples]), backgrounds);
    // As in §6.4, only the baseline is an exact SVM.
    const margin = name === EXACT ? 1 : 0;
    const model = await trainIncrementalValidating(examples, { solver: eyeSolver(), margin, seed });
    results.set(name, [
      ...(results.get(name) ?? []),
      { size: model.weights.length, recallAt: rocOf(model, evaluation) },
    ]);
    console.error(`Seed ${seed}, ${name}: ${model.stop} after ${model.rounds} rounds.`);
  }
  if (seed === SEEDS[0]) {
    const shown = ["LLN, k = 40", "Extended LLN, k = 10", "PCA, 100 components"];
    const oneForEachEye = range(0, 16).map((i) => i * FACTOR);
    await savePatches(
      "synthetic.png",
      shown.map((name) => pickRows(stackRows([...additions[name]]), oneForEachEye)),
    );
  }
}

printHeader(
  "Augmentation",
  "Support vectors",
  "Recall at 0.1%",
  "Recall at 1%",
  "Gain at 0.1%, seed by seed",
);
const plain = results.get(EXACT) ?? [];
for (const [name, runs] of results) {
  const recalls = [0.001, 0.01].map((rate) =>
    spread(
      runs.map(({ recallAt }) => 100 * recallAt(rate)),
      1,
    ),
  );
  const gains = runs.map(({ recallAt }, i) => 100 * (recallAt(0.001) - plain[i].recallAt(0.001)));
  printRow(
    name,
    spread(
      runs.map(({ size }) => size),
      0,
    ),
    ...recalls,
    spread(gains, 1),
  );
}
await savePlot("augmentation-roc.svg", {
  title: "Augmentations, mean of three seeds",
  ...ROC_AXES,
  curves: new Map(
    [...results]
      .filter(([name]) => name !== SMALL_NEIGHBOURHOODS)
      .map(([name, runs]) => [name, rocCurveOf(runs.map(({ recallAt }) => recallAt))]),
  ),
});
