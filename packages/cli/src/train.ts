import { realpath } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { checkOutputs, checkpointsIn, readBackgrounds, writeModel } from "@svmface/node";
import type { Estimate } from "@svmface/train";
import { Command } from "commander";
import { forceOption, repeated, wholeNumberIn } from "./arguments.js";
import { describeEstimate } from "./estimate.js";
import { type ExecutorArguments, withExecutor, withExecutorOptions } from "./executor.js";
import { readLabelsAloud } from "./labels.js";
import { createStatus, describeSeconds } from "./status.js";
import { note, print } from "./terminal.js";

interface TrainArguments extends ExecutorArguments {
  readonly out: string;
  readonly force?: boolean;
  readonly label?: string;
  readonly backgrounds?: string[];
  readonly mirror: boolean;
  readonly seed?: number;
}

// Ctrl-C is left to end the process at once: every file is written whole or not at all, so there is nothing to tidy.
async function train(labels: string, args: TrainArguments): Promise<void> {
  const { out, label, seed, force, backgrounds = [] } = args;
  const { trainDetector } = await import("@svmface/train");
  // Where memory is plenty, each thread would otherwise let its garbage grow to three times what it uses.
  setFlagsFromString("--heap-growing-percent=25");
  const status = createStatus();
  await checkOutputs([out], { kind: "detector", inputs: [labels], force });
  const labelled = await readLabelsAloud(labels, "train");
  // The folder of backgrounds may hold labelled photos too, whose objects must not become background.
  const taken = new Set(await Promise.all(labelled.map(({ name }) => realpath(name))));
  const photos = [...labelled];
  for (const folder of backgrounds)
    for (const photo of await readBackgrounds(folder))
      if (!taken.has(await realpath(photo.name))) photos.push(photo);
  await checkOutputs([out], { kind: "detector", inputs: photos.map(({ name }) => name), force });

  const checkpoints = checkpointsIn(`${out}.checkpoints`);
  note(`Training on ${photos.length} images. If you stop it, the same command goes on from there.`);
  const estimates: Estimate[] = [];
  const model = await withExecutor(args, (executor) =>
    trainDetector(photos, {
      label,
      seed,
      mirror: args.mirror ? undefined : false,
      checkpoints,
      executor,
      onWarning: status.warn,
      onProgress: status.show,
      onEstimate: (estimate) => estimates.push(estimate),
    }),
  ).finally(status.clear);
  await writeModel(out, model, { force });
  await checkpoints.clear();
  const [estimate] = estimates;
  print(
    estimate.photos > 0
      ? describeEstimate(estimate, `Measured on ${estimate.photos} images that were held out of training:`)
      : "There are too few images to hold any out, so there is no telling how well it does. Try it on others with svmface eval.",
  );
  print(`Wrote ${out}, which finds "${model.label}", in ${describeSeconds(process.uptime())}.`);
}

export const trainCommand = (): Command =>
  withExecutorOptions(
    new Command("train")
      .description("train a detector from labelled images")
      .argument(
        "<labels>",
        "COCO, LabelMe, Pascal VOC, YOLO or imglab labels, or a folder with pos/ and neg/",
      )
      .requiredOption("--out <file>", "where to write the model")
      .option("--label <name>", "the one label to learn (default: all); or a name for boxes that have none")
      .option("--backgrounds <folder>", "more images, in which there is nothing to find", repeated)
      .option("--no-mirror", "never mirror the images (default: as the objects suggest)")
      .option("--seed <number>", "decides all that is random (default: 0)", wholeNumberIn(0, 2 ** 31 - 1))
      .addOption(forceOption()),
  ).action(train);
