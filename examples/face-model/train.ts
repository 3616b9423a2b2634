// Trains the shipped face model: npm run example face:train -- [DATA [WORKERS]]. After a kill, run it again to go on.
import type { Model, Pass } from "@svmface/detector";
import { POSE_READOUTS } from "@svmface/detector/engine";
import { checkpointsIn, createThreads, writeModel } from "@svmface/node";
import type { Cascade } from "@svmface/rsv-cascade";
import {
  calibrateModel,
  type LabelledPhoto,
  type TrainOptions,
  trainDetector,
  trainPass,
} from "@svmface/train";
import { readTrainingPhotos } from "./data.js";
import { FACE_PLAN, FINISHED_VERIFIERS, LOCATOR_PLAN } from "./plan.js";
import { loadSet } from "./scoring.js";

const [data = "../shared/data", workers] = process.argv.slice(2);
const executor = createThreads({ workers: workers ? Number(workers) : undefined });
let lastStep = "";
const options: TrainOptions = {
  executor,
  checkpoints: checkpointsIn("out/face-checkpoints"),
  onProgress({ step }) {
    if (step !== lastStep) console.error(`${Math.round(process.uptime())} s: ${step}`);
    lastStep = step;
  },
};

/** Learns from the faces that have all five landmarks, as the finished passes present them. */
async function trainLocator({ scan, verifiers }: Model, photos: LabelledPhoto[]): Promise<Pass> {
  const finished = [scan, ...verifiers].map(({ cascade }) => cascade);
  let locator = finished[0];
  await trainDetector(
    photos.filter(({ partial, boxes }) => !partial || boxes[0].landmarks?.mouth_left),
    {
      ...options,
      plan: () => ({
        ...FACE_PLAN,
        mining: { patches: 20000, photos: 100, negatives: 2000 },
        verifiers: [...FACE_PLAN.verifiers, LOCATOR_PLAN],
      }),
      async trainPass(plan, context) {
        locator = finished.shift() ?? (await trainPass(plan, context)) ?? locator;
        return locator;
      },
    },
  );
  const stages = locator.stages.map((stage) => ({ ...stage, threshold: -Infinity }));
  return {
    features: LOCATOR_PLAN.features,
    objectSize: LOCATOR_PLAN.objectSize,
    cascade: { ...locator, stages },
  };
}

/** The locator takes over the landmarks, so the file need not hold a verifier's. */
function withoutLandmarks({ readouts, hinges, ...cascade }: Cascade): Cascade {
  const { length } = POSE_READOUTS;
  return {
    ...cascade,
    readouts: readouts.slice(0, length),
    hinges: hinges?.map((hinge) => ({ ...hinge, gains: hinge.gains.slice(0, 1 + length) })),
  };
}

const photos = await readTrainingPhotos(data);
const trained = await trainDetector(photos, { ...options, plan: () => FACE_PLAN });
const model = {
  ...trained,
  verifiers: trained.verifiers.map((verifier, i) => ({
    ...verifier,
    ...FINISHED_VERIFIERS[i],
    cascade: withoutLandmarks(verifier.cascade),
  })),
  locator: await trainLocator(trained, photos),
};
await executor.close();
await writeModel(
  "packages/face/models/face.svmf",
  await calibrateModel(model, await loadSet(data, "validation"), {
    falsePositives: FACE_PLAN.falsePositives,
  }),
);
