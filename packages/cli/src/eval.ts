import type { AnyModel } from "@svmface/detector/internal";
import { checkOutputs, detectFiles, readLabels, renderReport, writeFileSafely } from "@svmface/node";
import type { LabelledBox, LabelledPhoto, Outcome } from "@svmface/train";
import { Command } from "commander";
import { detectOptionsOf, forceOption, type SearchArguments, withSearchOptions } from "./arguments.js";
import { type ExecutorArguments, withExecutor, withExecutorOptions } from "./executor.js";
import { checkReportName } from "./files.js";
import { modelFilesOf, modelsOf } from "./models.js";
import { createStatus } from "./status.js";
import { print } from "./terminal.js";
import { type SearchedPhoto, warnOfSmallBoxes } from "./unsearched.js";

interface EvalArguments extends SearchArguments, ExecutorArguments {
  readonly label?: string;
  readonly fitShape?: boolean;
  readonly force?: boolean;
  readonly json?: boolean;
  readonly report?: string;
}

/** False positives in a photo. */
const BUDGETS = [0.01, 0.1, 0.8];

function detectAll(
  model: AnyModel,
  photos: readonly LabelledPhoto[],
  boxes: LabelledBox[][],
  args: EvalArguments,
): Promise<(Outcome & SearchedPhoto)[]> {
  const status = createStatus();
  const files = photos.map(({ name }) => name);
  return withExecutor(args, async (executor) => {
    const outcomes: (Outcome & SearchedPhoto)[] = [];
    for await (const result of detectFiles(model, files, {
      ...detectOptionsOf(args),
      threshold: 0,
      executor,
    })) {
      // Figures for the rest would pass for figures for the whole.
      if ("error" in result) throw result.error;
      outcomes.push({ ...result, boxes: boxes[outcomes.length] });
      status.show({ step: "Detecting", fraction: outcomes.length / files.length });
    }
    return outcomes;
  }).finally(status.clear);
}

async function evaluate(labels: string, args: EvalArguments): Promise<void> {
  const { atFalsePositives, atThreshold, boxesFor, chooseLabel, evaluateDetections } = await import(
    "@svmface/train"
  );
  const { report } = args;
  checkReportName(report);
  const [model, ...others] = await modelsOf(args);
  if (others.length > 0) throw new Error("eval takes one model.");
  const status = createStatus();
  const photos = await readLabels(labels, {
    split: "val",
    onWarning: status.warn,
    onProgress: status.show,
  }).finally(status.clear);
  const inputs = [labels, ...modelFilesOf(args), ...photos.map(({ name }) => name)];
  if (report !== undefined) await checkOutputs([report], { kind: "report", inputs, force: args.force });
  const hasOwnLabel = photos.some(({ boxes }) => boxes.some(({ label }) => label === model.label));
  const label = chooseLabel(photos, args.label ?? (hasOwnLabel ? model.label : undefined));
  const outcomes = await detectAll(
    model,
    photos,
    photos.map((photo) => boxesFor(photo, label)),
    args,
  );
  warnOfSmallBoxes(model, outcomes, detectOptionsOf(args));

  const evaluation = evaluateDetections(outcomes, { fitShape: args.fitShape });
  const { objects, averagePrecision } = evaluation;
  const point = atThreshold(evaluation, args.threshold ?? model.defaults.threshold);
  const recallAt = Object.fromEntries(
    BUDGETS.map((budget) => [budget, atFalsePositives(evaluation, budget).recall]),
  );
  const lines = [
    `${photos.length} images, ${objects} objects`,
    `At threshold ${point.threshold}: recall ${point.recall.toFixed(3)}, precision ${point.precision.toFixed(3)}, ${point.falsePositives} false positives`,
    `Average precision: ${averagePrecision.toFixed(3)}`,
    ...BUDGETS.map(
      (budget) => `Recall at ${budget} false positives per image: ${recallAt[budget].toFixed(3)}`,
    ),
  ];
  print(
    args.json
      ? JSON.stringify({ images: photos.length, objects, ...point, averagePrecision, recallAt })
      : lines,
  );
  if (report === undefined) return;
  const title = `${args.model?.[0] ?? "The face model"} on ${labels}`;
  await writeFileSafely(report, await renderReport({ title, photos, outcomes, evaluation, point }));
}

export const evalCommand = (): Command =>
  withExecutorOptions(withSearchOptions(new Command("eval")))
    .description("measure a model on labelled images")
    .argument("<labels>", "labels in any format that train takes")
    .option("--label <name>", "the label to measure, if there are several")
    .option("--fit-shape", "first shift and stretch all boxes alike, to the labels' convention")
    .option("--json", "print the figures as JSON")
    .option("--report <file>", "write one HTML page, with curves and the worst mistakes")
    .addOption(forceOption())
    .action(evaluate);
