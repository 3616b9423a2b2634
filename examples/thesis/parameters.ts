// Table 3.1: how σ and C shape an eye classifier.
import { createRandom, evaluateExpansion } from "@svmface/kernel";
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
import { printHeader, printRow } from "./report.js";

const random = createRandom(1);
const faces = await loadFaces("train");
const eyes = eyePatches(faces.slice(0, 250));
const examples = labelled(eyes, await hardNegatives(eyes, backgroundPatches(faces, 20_000, random), random));
const evaluation = await loadEvaluationSet();

printHeader("σ", "C", "Free vectors", "Bound vectors", "Training errors", "Accuracy");
for (const sigma of [100, 1000, 10_000]) {
  for (const C of [0.5, 5, 50, 500]) {
    const svm = await createSolver({ kernel: kernelOf(sigma), C })(examples);
    const bound = svm.weights.filter((weight) => Math.abs(weight) >= C).length;
    const errors = evaluateExpansion(svm, examples.vectors).filter(
      (score, i) => score * examples.labels[i] < 0,
    );
    const accuracy =
      (acceptedShare(svm, evaluation.eyes) + 1 - acceptedShare(svm, evaluation.backgrounds)) / 2;
    printRow(sigma, C, svm.weights.length - bound, bound, errors.length, accuracy.toFixed(3));
  }
}
