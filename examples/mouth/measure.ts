// The figures of docs/mouth.md: npm run example mouth:measure -- [DATA]
import { createRegionClassifier, createStateSmoother } from "@svmface/detector";
import { classifyMouth } from "@svmface/face/mouth";
import { createFaceTracker } from "@svmface/face/tracker";
import { createRandom } from "@svmface/kernel";
import { type RegionOptions, trainRegionModel } from "@svmface/train";
import { balancedAccuracy, readMouths, readTalkingFace } from "./data.js";

const [data = "../shared/data"] = process.argv.slice(2);
const TRAINING_SECONDS = 70;
const EXAMPLES_PER_STATE = 100;

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
const changesIn = (states: unknown[]) => states.filter((state, i) => i > 0 && state !== states[i - 1]).length;
const frames = await readTalkingFace(data);
const later = frames.filter(({ time }) => time >= TRAINING_SECONDS);

async function experiment(
  name: string,
  options: RegionOptions,
  stateOf = ({ state }: (typeof frames)[number]): string | undefined => state,
) {
  const truths = later.map(stateOf);
  const examples = [...new Set(frames.map(stateOf))].flatMap((state) => {
    if (!state) return [];
    const early = frames.filter((frame) => frame.time < TRAINING_SECONDS && stateOf(frame) === state);
    const chosen = createRandom(0).permutation(early.length).slice(0, EXAMPLES_PER_STATE);
    return Array.from(chosen, (i) => ({ ...early[i], state }));
  });
  const started = performance.now();
  const model = await trainRegionModel(examples, options);
  const seconds = (performance.now() - started) / 1000;
  const { classify } = createRegionClassifier(model);
  const run = () => later.map(({ image, region }) => classify(image, region).state);
  const answers = run();
  const before = performance.now();
  for (let i = 0; i < 5; i++) run();
  const rate = (5000 * later.length) / (performance.now() - before);
  const smoothed = answers.map(createStateSmoother());
  console.log(
    `${name}: ${examples.length} examples, ${model.cascade.stages[0].weights.length} vectors, ${seconds.toFixed(1)} s to train.`,
    `${percent(balancedAccuracy(truths, answers))} of ${truths.filter(Boolean).length} frames, ${changesIn(answers)} changes;`,
    `smoothed ${percent(balancedAccuracy(truths, smoothed))}, ${changesIn(smoothed)} changes. ${Math.round(rate)} a second.`,
  );
}

await experiment("Defaults", {});
await experiment("The thesis's settings", {
  features: "pixels",
  cells: { columns: 20, rows: 18 },
  looks: 1,
  lln: 100,
});
await experiment("Three states", {}, ({ state, gap }) => (gap > 0.03 && gap < 0.05 ? "ajar" : state));

const mouths = await readMouths(data, "test");
const answers = mouths.map(({ image, face }) => face && classifyMouth(image, face)?.state);
console.log(
  `Ready model: ${percent(
    balancedAccuracy(
      mouths.map(({ state }) => state),
      answers,
    ),
  )} of ${mouths.length} test faces`,
  `(${mouths.filter(({ state }) => state === "open").length} open), of which ${answers.filter((answer) => !answer).length} were not found and count as wrong.`,
);
const tracker = createFaceTracker();
const inVideo = later.map(
  ({ image }) => tracker.track(image).map((face) => classifyMouth(image, face)?.state)[0],
);
console.log(
  `Ready model on the video: ${percent(
    balancedAccuracy(
      later.map(({ state }) => state),
      inVideo,
    ),
  )}`,
);
