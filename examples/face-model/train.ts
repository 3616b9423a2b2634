// Trains the shipped face model: npm run face:train -- [DATA [WORKERS]]. After a kill, run it again to go on.
import { join } from "node:path";
import { checkpointsIn, createThreads, readLabels, writeModel } from "@svmface/node";
import { calibrateModel, trainDetector } from "@svmface/train";
import { readTrainingPhotos } from "./data.js";
import { FACE_PLAN, FINISHED_VERIFIERS } from "./plan.js";

const [data = "../shared/data", workers] = process.argv.slice(2);
const executor = createThreads({ workers: workers ? Number(workers) : undefined });
let lastStep = "";

const trained = await trainDetector(await readTrainingPhotos(data), {
  plan: () => FACE_PLAN,
  checkpoints: checkpointsIn("out/face-checkpoints"),
  executor,
  onProgress({ step, fraction }) {
    if (step !== lastStep)
      console.error(`${Math.round(process.uptime())} s, ${Math.round(100 * fraction)}%: ${step}`);
    lastStep = step;
  },
});
await executor.close();
const verifiers = trained.verifiers.map((verifier, i) => ({ ...verifier, ...FINISHED_VERIFIERS[i] }));
const validation = await readLabels(join(data, "validation/annotations.json"));
await writeModel(
  "packages/face/models/face.svmf",
  await calibrateModel({ ...trained, verifiers }, validation, FACE_PLAN),
);
