// Trains a shipped face model: npm run example face:train -- face|face-open [DATA [FETCHED [WORKERS]]].
// After a kill, run it again to go on.
import type { Progress } from "@svmface/kernel";
import { checkpointsIn, createThreads, writeModel } from "@svmface/node";
import { addLearnedPasses } from "@svmface/train";
import { prepareDataset, trainPasses } from "@svmface/train/internal";
import { calibrate, finish } from "./finish.js";
import { readSets, recipeArguments } from "./models.js";
import { GRADIENT_PLAN, learnedPlan } from "./plan.js";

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

const { forGradients, training, heldBack } = await readSets(name, folders);
const onGradients = await trainPasses(await prepareDataset(forGradients, options), GRADIENT_PLAN, options);
const plan = learnedPlan(training.filter(({ partial }) => !partial).length);
const model = finish(name, await addLearnedPasses(onGradients, training, plan, options));
await executor.close();
await writeModel(`packages/${name}/models/face.svmf`, await calibrate(model, heldBack));
