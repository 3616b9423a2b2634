import { createDetector } from "@svmface/detector";
import { readLabels } from "@svmface/node";
import {
  atFalsePositives,
  atThreshold,
  boxesFor,
  chooseLabel,
  evaluateDetections,
  imageOf,
  type Outcome,
} from "@svmface/train";
import { Command } from "commander";
import { detectOptionsOf, modelsOf, type SearchArguments, withSearchOptions } from "./arguments.js";

interface EvalArguments extends SearchArguments {
  readonly label?: string;
  readonly fitShape?: boolean;
  readonly json?: boolean;
}

/** False positives in a photo. */
const BUDGETS = [0.01, 0.1, 0.8];

async function evaluate(labels: string, args: EvalArguments): Promise<void> {
  const [model, ...others] = await modelsOf(args);
  if (others.length > 0) throw new Error("eval takes one model.");
  const photos = await readLabels(labels);
  const ownLabel = photos.some(({ boxes }) => boxes.some(({ label }) => label === model.label))
    ? model.label
    : undefined;
  const label = chooseLabel(photos, args.label ?? ownLabel);
  const detector = createDetector(model);
  const outcomes: Outcome[] = [];
  for (const photo of photos) {
    const detections = detector.detect(await imageOf(photo), { ...detectOptionsOf(args), threshold: 0 });
    outcomes.push({ boxes: boxesFor(photo, label), detections });
  }

  const evaluation = evaluateDetections(outcomes, args);
  const { objects, averagePrecision } = evaluation;
  const point = atThreshold(evaluation, args.threshold ?? model.defaults.threshold);
  const recallAt = Object.fromEntries(
    BUDGETS.map((budget) => [budget, atFalsePositives(evaluation, budget).recall]),
  );
  if (args.json)
    return console.log(
      JSON.stringify({ images: photos.length, objects, ...point, averagePrecision, recallAt }),
    );
  const lines = [
    `${photos.length} images, ${objects} objects`,
    `At threshold ${point.threshold}: recall ${point.recall.toFixed(3)}, precision ${point.precision.toFixed(3)}, ${point.falsePositives} false positives`,
    `Average precision: ${averagePrecision.toFixed(3)}`,
    ...BUDGETS.map(
      (budget) => `Recall at ${budget} false positives per image: ${recallAt[budget].toFixed(3)}`,
    ),
  ];
  console.log(lines.join("\n"));
}

export const evalCommand = (): Command =>
  withSearchOptions(new Command("eval"))
    .description("measure a model on labelled images")
    .argument("<labels>", "a label file")
    .option("--label <name>", "the label to measure, if there are several")
    .option("--fit-shape", "first shift and stretch all boxes alike, to the labels' convention")
    .option("--json", "print the figures as JSON")
    .action(evaluate);
