import { type Detection, labelsOf } from "@svmface/detector";
import type { AnyModel } from "@svmface/detector/internal";
import { checkOutputs, detectFiles, renderReport, writeFileSafely } from "@svmface/node";
import type { LabelledPhoto } from "@svmface/train";
import { Command } from "commander";
import { detectOptionsOf, forceOption, type SearchArguments, withSearchOptions } from "./arguments.js";
import { describeLabels } from "./estimate.js";
import { type ExecutorArguments, withExecutor, withExecutorOptions } from "./executor.js";
import { checkReportName } from "./files.js";
import { readLabelsAloud } from "./labels.js";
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

type Searched = Omit<SearchedPhoto, "boxes"> & { readonly detections: readonly Detection[] };

/** False positives in a photo. */
const BUDGETS = [0.01, 0.1, 0.8];

function detectAll(
  model: AnyModel,
  photos: readonly LabelledPhoto[],
  args: EvalArguments,
): Promise<Searched[]> {
  const status = createStatus();
  const files = photos.map(({ name }) => name);
  return withExecutor(args, async (executor) => {
    const results: Searched[] = [];
    for await (const result of detectFiles(model, files, {
      ...detectOptionsOf(args),
      threshold: 0,
      executor,
    })) {
      // Figures for the rest would pass for figures for the whole.
      if ("error" in result) throw result.error;
      results.push(result);
      status.show({ step: "Detecting", fraction: results.length / files.length });
    }
    return results;
  }).finally(status.clear);
}

/** The labels to measure. A model of one label may be measured against boxes that name it otherwise. */
async function labelsToMeasure(
  model: AnyModel,
  photos: readonly LabelledPhoto[],
  asked?: string,
): Promise<readonly string[]> {
  const { chooseLabel, labelsIn } = await import("@svmface/train");
  const own = labelsOf(model);
  const shown = labelsIn(photos);
  const hasOwn = own.some((label) => shown.includes(label));
  if (own.length === 1) return [chooseLabel(photos, asked ?? (hasOwn ? own[0] : undefined)) ?? own[0]];
  if (asked === undefined ? !hasOwn : !own.includes(asked))
    throw new Error(
      `The model finds ${model.label}, but the label to measure is ${asked ?? (shown.join(", ") || "not named")}.`,
    );
  return asked === undefined ? own : [chooseLabel(photos, asked) as string];
}

async function evaluate(labels: string, args: EvalArguments): Promise<void> {
  const { atFalsePositives, atThreshold, boxesFor, evaluateLabels } = await import("@svmface/train");
  const { report } = args;
  checkReportName(report);
  const [model, ...others] = await modelsOf(args);
  if (others.length > 0) throw new Error("eval takes one model.");
  const photos = await readLabelsAloud(labels, "val");
  const inputs = [labels, ...modelFilesOf(args), ...photos.map(({ name }) => name)];
  if (report !== undefined) await checkOutputs([report], { kind: "report", inputs, force: args.force });
  const names = await labelsToMeasure(model, photos, args.label);
  const outcomes = (await detectAll(model, photos, args)).map((result, i) => ({
    ...result,
    boxes: boxesFor(photos[i], names),
    detections: result.detections
      .map((each) => (labelsOf(model).length === 1 ? { ...each, label: names[0] } : each))
      .filter(({ label }) => names.includes(label)),
  }));
  warnOfSmallBoxes(model, outcomes, detectOptionsOf(args));

  const byLabel = evaluateLabels(outcomes, names, { fitShape: args.fitShape });
  const evaluation = byLabel.all;
  const { objects } = evaluation;
  const point = atThreshold(evaluation, args.threshold ?? model.defaults.threshold);
  const averagePrecision = byLabel.meanAveragePrecision;
  const several =
    names.length > 1
      ? { labels: byLabel.figuresAt(point.threshold), confusions: byLabel.confusionsAt(point.threshold) }
      : undefined;
  const recallAt = Object.fromEntries(
    BUDGETS.map((budget) => [budget, atFalsePositives(evaluation, budget).recall]),
  );
  const lines = [
    `${photos.length} images, ${objects} objects`,
    `At threshold ${point.threshold}: recall ${point.recall.toFixed(3)}, precision ${point.precision.toFixed(3)}, ${point.falsePositives} false positives`,
    `${several ? "Mean average" : "Average"} precision: ${averagePrecision.toFixed(3)}`,
    ...BUDGETS.map(
      (budget) => `Recall at ${budget} false positives per image: ${recallAt[budget].toFixed(3)}`,
    ),
    ...(several ? describeLabels(several.labels) : []),
    ...(several?.confusions ?? []).map(
      ({ labelled, detected, count }) => `${labelled} taken for ${detected}: ${count}`,
    ),
  ];
  print(
    args.json
      ? JSON.stringify({ images: photos.length, objects, ...point, averagePrecision, recallAt, ...several })
      : lines,
  );
  if (report === undefined) return;
  const title = `${args.model?.[0] ?? "The face model"} on ${labels}`;
  await writeFileSafely(
    report,
    await renderReport({ title, photos, outcomes, evaluation, point, ...several }),
  );
}

export const evalCommand = (): Command =>
  withExecutorOptions(withSearchOptions(new Command("eval")))
    .description("measure a model on labelled images")
    .argument("<labels>", "labels in any format that train takes")
    .option("--label <name>", "the one label to measure (default: the model's)")
    .option("--fit-shape", "first shift and stretch all boxes alike, to the labels' convention")
    .option("--json", "print the figures as JSON")
    .option("--report <file>", "write one HTML page, with curves and the worst mistakes")
    .addOption(forceOption())
    .action(evaluate);
