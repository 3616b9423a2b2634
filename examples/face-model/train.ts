// Trains a shipped face model: npm run example face:train -- face|face-open [DATA [FETCHED [WORKERS]]].
// After a kill, run it again to go on.
import type { Progress } from "@svmface/kernel";
import { checkpointsIn, createThreads, writeModel } from "@svmface/node";
import { addLearnedPasses, calibrateModel, trainDetector } from "@svmface/train";
import { readSets, recipeArguments } from "./models.js";
import { finish, GRADIENT_PLAN, LEARNED_PLAN } from "./plan.js";

const { name, folders, workers } = recipeArguments();
const executor = createThreads({ workers });
let lastStep = "";
const options = {
  executor,
  checkpoints: checkpointsIn(`out/${name}-checkpoints`),
  onProgress({ step }: Progress) {
    if (step !== lastStep) console.error(`${Math.round(process.uptime())} s: ${step}`);
    lastStep = step;
  },
};

const { forScan, training, heldBack } = await readSets(name, folders);
const scan = await trainDetector(forScan, { ...options, plan: () => GRADIENT_PLAN });
const model = finish(await addLearnedPasses(scan, training, LEARNED_PLAN, options));
await executor.close();
await writeModel(
  `packages/${name}/models/face.svmf`,
  await calibrateModel(model, heldBack, { falsePositives: GRADIENT_PLAN.falsePositives }),
);
