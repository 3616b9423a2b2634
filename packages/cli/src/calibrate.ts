import { checkOutputs, writeModel } from "@svmface/node";
import type { Estimate } from "@svmface/train";
import { Command } from "commander";
import { forceOption, numberIn, repeated } from "./arguments.js";
import { describeEstimate } from "./estimate.js";
import { readLabelsAloud } from "./labels.js";
import { modelFilesOf, wholeModelsOf } from "./models.js";
import { createStatus } from "./status.js";
import { print } from "./terminal.js";

interface CalibrateArguments {
  readonly model: readonly string[];
  readonly out: string;
  readonly falsePositives?: number;
  readonly force?: boolean;
}

async function calibrate(labels: string, args: CalibrateArguments): Promise<void> {
  const { out, falsePositives, force } = args;
  const { calibrateModel } = await import("@svmface/train");
  const [model, ...others] = await wholeModelsOf(args);
  if (others.length > 0) throw new Error("calibrate takes one model.");
  const status = createStatus();
  const photos = await readLabelsAloud(labels, "val");
  const inputs = [labels, ...modelFilesOf(args), ...photos.map(({ name }) => name)];
  await checkOutputs([out], { kind: "detector", inputs, force });

  const estimates: Estimate[] = [];
  const calibrated = await calibrateModel(model, photos, {
    falsePositives,
    bestF1: falsePositives === undefined,
    onProgress: status.show,
    onEstimate: (estimate) => estimates.push(estimate),
  }).finally(status.clear);
  await writeModel(out, calibrated, { force });
  print([
    ...describeEstimate(estimates[0], `On these ${photos.length} images, at the new threshold:`),
    `Wrote ${out}, whose threshold is ${Number(calibrated.defaults.threshold.toPrecision(4))}.`,
  ]);
}

export const calibrateCommand = (): Command =>
  new Command("calibrate")
    .description("set a model's scores and threshold on labelled images that are new to it")
    .argument("<labels>", "labels in any format that train takes")
    .requiredOption("--model <file>", "the model's file, or a built-in model's name", repeated)
    .requiredOption("--out <file>", "where to write the calibrated model")
    .option(
      "--false-positives <number>",
      "how many to allow in an image, on average (default: the threshold of best F1)",
      numberIn(0, Infinity),
    )
    .addOption(forceOption())
    .action(calibrate);
