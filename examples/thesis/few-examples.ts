// Beyond §6.4: augmentations of very few eyes, where they should matter most. Every SVM is exact.
import { imageSamples, llnSamples, type Samples } from "@svmface/augment-lln";
import { createRandom, stackRows } from "@svmface/kernel";
import {
  backgroundPatches,
  eyeObjects,
  eyePatches,
  eyeSolver,
  labelled,
  loadEvaluationSet,
  loadFaces,
  PATCH,
  rocOf,
  SHIFTS_AND_SCALES,
} from "./eyes.js";
import { mean, printHeader, printRow, spread } from "./report.js";

const DRAWS = 8;
const BACKGROUNDS = 5000;
const FACTOR = SHIFTS_AND_SCALES.length - 1;
const RATE = 0.01;

const evaluation = await loadEvaluationSet();
const allFaces = await loadFaces("train");

/** The recall in per cent without augmentation, and then with each. */
async function recallsOf(count: number, seed: number): Promise<number[]> {
  const faces = allFaces.slice((seed * count) / 2, ((seed + 1) * count) / 2);
  const eyes = eyePatches(faces);
  const backgrounds = backgroundPatches(faces, BACKGROUNDS, createRandom(seed));
  const lln = (extension: number) => llnSamples(eyes, { factor: FACTOR, neighbours: 10, extension, seed });
  const moved = imageSamples(eyeObjects(faces), { ...PATCH, variations: SHIFTS_AND_SCALES.slice(1) });
  const recalls = [];
  for (const samples of [[], lln(0), lln(2), moved] as Samples[]) {
    const model = await eyeSolver()(labelled(stackRows([eyes, ...samples]), backgrounds));
    recalls.push(100 * rocOf(model, evaluation)(RATE));
  }
  return recalls;
}

printHeader("Eyes", "Recall at 1%", "Gain by LLN", "By extended LLN", "By translation and scale");
for (const count of [20, 50, 100]) {
  const runs: number[][] = [];
  for (let seed = 0; seed < DRAWS; seed++) runs.push(await recallsOf(count, seed));
  const gains = [1, 2, 3].map((i) =>
    spread(
      runs.map((run) => run[i] - run[0]),
      1,
    ),
  );
  printRow(count, mean(runs.map(([plain]) => plain)).toFixed(1), ...gains);
}
