// Trains the shipped component model: npm run example components:train -- [DATA]
import { encodePartModel } from "@svmface/detector";
import { writeFileSafely } from "@svmface/node";
import { calibrateModel, trainPartModel } from "@svmface/train";
import { readTrainingPhotos } from "./data.js";
import { COMPONENTS_PLAN } from "./plan.js";

const [data = "../shared/data"] = process.argv.slice(2);
const { training, heldOut } = await readTrainingPhotos(data);
let lastStep = "";

const trained = await trainPartModel(training, COMPONENTS_PLAN, {
  seed: 0,
  onProgress({ step }) {
    if (step !== lastStep) console.error(`${Math.round(process.cpuUsage().user / 1e6)} s of CPU: ${step}`);
    lastStep = step;
  },
});
const model = await calibrateModel(trained, heldOut, { falsePositives: 0.02 });
await writeFileSafely("packages/face/models/components.svmf", encodePartModel(model));
