// §5.3.2: a million examples through a buffer. They are made as they are read, and never stored.
import { trainIncrementalValidating, trainReduction } from "@svmface/approx-train";
import { cropVariations, type Variation, viewOf } from "@svmface/augment-lln";
import { type Box, warpAll } from "@svmface/image";
import { createRandom, type Examples, type Expansion, evaluateExpansion, type Rows } from "@svmface/kernel";
import {
  acceptedShare,
  backgroundPatches,
  eyeObjects,
  eyePatches,
  eyeSolver,
  type Face,
  labelled,
  loadEvaluationSet,
  loadFaces,
  offsetFrom,
  PATCH,
  ROC_AXES,
  rocCurveOf,
  rocOf,
  SHIFTS_AND_SCALES,
  squareAt,
  toPatches,
} from "./eyes.js";
import { type Curve, savePlot } from "./plot.js";
import { percent, printHeader, printRow, timed } from "./report.js";

const SWEEPS = 20;
const FACES_AT_ONCE = 25;

const faces = (await loadFaces("train")).slice(0, 1250);
const angles = [0, -20, -15, -10, -5, 2.5, 5, 10, 15, 20];
const variations: Variation[] = SHIFTS_AND_SCALES.flatMap((move) =>
  angles.map((rotation) => ({ ...move, rotation })),
);
const perSweep = variations.length / SWEEPS;

/** 500,000 backgrounds, in batches with the eyes that `eyesOf` gives for the same faces. Each sweep visits every face. */
function* withBackgrounds(
  eyesOf: (group: Face[], sweep: number, first: number) => Rows,
): Generator<Examples> {
  const random = createRandom(1);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let first = 0; first < faces.length; first += FACES_AT_ONCE) {
      const group = faces.slice(first, first + FACES_AT_ONCE);
      yield labelled(
        eyesOf(group, sweep, first),
        backgroundPatches(group, 2 * perSweep * group.length, random),
      );
    }
  }
}

const original = () => withBackgrounds((group, sweep) => eyePatches(sweep === 0 ? group : []));

/** Each eye goes through all the variations in an order of its own. */
const augmented = () =>
  withBackgrounds((group, sweep, first) =>
    toPatches(
      eyeObjects(group).flatMap((eye, i) => {
        const order = createRandom(first, i).permutation(variations.length);
        const turn = order.subarray(sweep * perSweep, (sweep + 1) * perSweep);
        return cropVariations(
          eye,
          PATCH,
          Array.from(turn, (index) => variations[index]),
        );
      }),
    ),
  );

/** The windows of a scan (steps of 2 pixels, and 1.2 in scale) that count as finding this eye. */
function windowsOn(eye: Box): Box[] {
  const windows = [];
  for (let side = PATCH.width; side < 1.25 * eye.width; side *= 1.2) {
    if (side < eye.width / 1.25) continue;
    const step = (2 * side) / PATCH.width;
    for (let y = side / 2; y < eye.y + eye.height; y += step) {
      for (let x = side / 2; x < eye.x + eye.width; x += step) windows.push(squareAt(x, y, side));
    }
  }
  return windows.filter((window) => offsetFrom(eye, window) <= 0.15);
}

const evaluation = await loadEvaluationSet();
const scans = eyeObjects(await loadFaces("test")).map(({ image, box }) =>
  toPatches(
    warpAll(
      image,
      windowsOn(box).map((window) => viewOf(window, PATCH)),
    ),
  ),
);
const choice = createRandom(2);
const varied = toPatches(
  eyeObjects(await loadFaces("test")).flatMap((eye) =>
    cropVariations(eye, PATCH, [variations[choice.below(variations.length)]]),
  ),
);
const [centredCurves, variedCurves] = [0, 1].map(() => new Map<string, Curve>());

async function run(
  name: string,
  train: () => Promise<Expansion & { stop: string; rounds: number; validated?: number }>,
) {
  const [model, seconds] = await timed(train);
  const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  const found = scans.filter((windows) => evaluateExpansion(model, windows).some((score) => score > 0));
  const [onCentred, onVaried] = [evaluation, { ...evaluation, eyes: varied }].map((set) => rocOf(model, set));
  const shares = [
    percent(found.length / scans.length),
    percent(acceptedShare(model, evaluation.backgrounds), 2),
    ...[onCentred, onVaried].flatMap((recallAt) => [0.001, 0.01].map((rate) => percent(recallAt(rate)))),
  ];
  printRow(
    name,
    model.weights.length,
    model.stop,
    model.rounds,
    model.validated ?? "",
    seconds,
    megabytes,
    ...shares,
  );
  centredCurves.set(name, rocCurveOf([onCentred]));
  variedCurves.set(name, rocCurveOf([onVaried]));
}

const solver = eyeSolver();
// Few vectors are then errors at their bound, as in the thesis. Chosen on the 421 training faces that are not used here.
const strict = eyeSolver({ C: 100, tolerance: 0.05, cacheSize: 1024 });
printHeader(
  "Training",
  "Vectors",
  "Stop",
  "Rounds",
  "Validated",
  "Seconds",
  "Peak MB so far",
  "Eyes found by a scan",
  "False positives",
  "Centred eyes at 0.1%",
  "At 1%",
  "Varied eyes at 0.1%",
  "At 1%",
);
await run("Incremental Validating", () => trainIncrementalValidating(augmented, { solver }));
await run("The same, C = 100", () =>
  trainIncrementalValidating(augmented, { solver: strict, bufferSize: 10_000 }),
);
await run("Reduction", () => trainReduction(augmented, { solver }));
await run("Baseline", () => trainIncrementalValidating(original, { solver, margin: 1, bufferSize: 20_000 }));
await savePlot("million-roc.svg", { title: "Centred test eyes", ...ROC_AXES, curves: centredCurves });
await savePlot("million-varied-roc.svg", {
  title: "Test eyes varied as in training",
  ...ROC_AXES,
  curves: variedCurves,
});
