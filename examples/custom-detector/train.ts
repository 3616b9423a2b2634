// A detector composed from the small packages: npm run example custom-detector -- [TRAINING_LABELS TEST_LABELS]
// Without arguments, it learns to find the rings in pictures that it draws itself.
import { trainIncrementalValidating } from "@svmface/approx-train";
import { llnSamples } from "@svmface/augment-lln";
import { createDetector, createModel, iou } from "@svmface/detector";
import { describeObjects, hardNegatives, imageOf } from "@svmface/detector/mining";
import { type Expansion, stackRows } from "@svmface/kernel";
import { readLabels, writeModel } from "@svmface/node";
import { appendSvm, buildRomdhaniCascade, setThresholds } from "@svmface/rsv-cascade/build";
import { createSolver } from "@svmface/smo";
import { drawRings } from "./rings.js";

const [training, test] = process.argv.slice(2);
const photos = training ? await readLabels(training) : [1, 2, 3, 4, 5, 6].map(drawRings);
const newPhotos = test ? await readLabels(test) : [7, 8, 9, 10].map(drawRings);

// The objects become vectors, and LLN makes as many again from mixtures of their neighbours.
const { window, vectors } = await describeObjects(photos, { mirror: true });
const positives = stackRows([vectors, ...llnSamples(vectors, { neighbours: 10 })]);

// Two stages of a few reduced vectors reject most windows cheaply, and the whole SVM judges the rest.
async function toModel(svm: Expansion) {
  const reduced = await buildRomdhaniCascade(svm, { shape: window.shape, exits: [4, 12] });
  const cascade = appendSvm(setThresholds(reduced, positives), svm);
  return createModel({ ...window, cascade, softness: 0.3, threshold: 0.55 });
}

// Bootstrapping: the SVM is trained again and again on what its own detector gets wrong.
const source = hardNegatives(photos, { window, positives, toModel });
const solver = createSolver({ C: 10 });
const svm = await trainIncrementalValidating(source, {
  solver,
  bufferSize: 3000,
  margin: 0.5,
  maxRounds: 20,
});
const model = await toModel(svm);
await writeModel("out/custom.svmf", model);

const detector = createDetector(model);
let [objects, found, reported] = [0, 0, 0];
for (const photo of newPhotos) {
  const detections = detector.detect(await imageOf(photo));
  objects += photo.boxes.length;
  found += photo.boxes.filter((box) => detections.some((each) => iou(each, box) >= 0.5)).length;
  reported += detections.length;
}
console.log(`Found ${found} of ${objects}, with ${reported - found} false positives.`);
