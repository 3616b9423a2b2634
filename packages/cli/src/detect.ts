import { createTracker, type Detection, type Model } from "@svmface/detector";
import { checkOutputs, detectFiles, openVideo, writeVideo } from "@svmface/node";
import { isVideo } from "@svmface/node/internal";
import { Command } from "commander";
import {
  detectOptionsOf,
  forceOption,
  modelFilesOf,
  modelsOf,
  type SearchArguments,
  wholeNumberIn,
  withSearchOptions,
} from "./arguments.js";
import { type ExecutorArguments, withExecutor, withExecutorOptions } from "./executor.js";
import { type FileArguments, findInputs, outputsFor, recursiveOption } from "./files.js";
import { isListening, print, reportFailure, warn } from "./terminal.js";

interface DetectArguments extends SearchArguments, ExecutorArguments, FileArguments {
  readonly json?: boolean;
  readonly scanEvery?: number;
}

function describe(place: string, detections: readonly (Detection & { id?: number })[]): string[] {
  const lines = detections.map(({ label, id, x, y, width, height, score }) => {
    const [left, top, across, down] = [x, y, width, height].map(Math.round);
    return `  ${label}${id ? ` #${id}` : ""} ${across}×${down} at (${left}, ${top}), score ${score.toFixed(3)}`;
  });
  return [`${place}: ${detections.length} found`, ...lines];
}

async function detectInVideo(
  models: Model[],
  file: string,
  output: string | undefined,
  args: DetectArguments,
) {
  const tracker = createTracker(models, { ...detectOptionsOf(args), scanEvery: args.scanEvery });
  const video = await openVideo(file, { approximate: output === undefined, onWarning: warn });
  let frame = 0;
  async function* tracked() {
    for await (const image of video) {
      const detections = tracker.track(image);
      const result = {
        file,
        frame,
        time: image.time,
        width: image.width,
        height: image.height,
        detections,
      };
      print(args.json ? JSON.stringify(result) : describe(`${file}, frame ${frame}`, detections));
      frame++;
      yield { image, boxes: detections };
    }
  }
  if (output) await writeVideo(output, tracked(), { frameRate: video.frameRate, soundFrom: file });
  else for await (const _ of tracked()) if (!isListening()) break;
}

async function detectInImages(models: Model[], files: string[], outputs: string[], args: DetectArguments) {
  await withExecutor(args, async (executor) => {
    for await (const result of detectFiles(models, files, { ...detectOptionsOf(args), outputs, executor })) {
      if ("error" in result) reportFailure(result.error);
      else print(args.json ? JSON.stringify(result) : describe(result.file, result.detections));
      if (outputs.length === 0 && !isListening()) break;
    }
  });
}

async function detect(paths: string[], args: DetectArguments): Promise<void> {
  const models = await modelsOf(args);
  const inputs = await findInputs(paths, args);
  const files = inputs.map(({ file }) => file);
  const outputs = args.out === undefined ? [] : await outputsFor(inputs, args.out);
  await checkOutputs(outputs, {
    kind: "drawing",
    inputs: [...files, ...modelFilesOf(args)],
    force: args.force,
  });
  // The images between two videos are one batch.
  let first = 0;
  for (let end = 0; end <= files.length; end++) {
    if (end < files.length && !isVideo(files[end])) continue;
    if (end > first) await detectInImages(models, files.slice(first, end), outputs.slice(first, end), args);
    if (end < files.length) await detectInVideo(models, files[end], outputs[end], args).catch(reportFailure);
    first = end + 1;
  }
}

export const detectCommand = (): Command =>
  withExecutorOptions(withSearchOptions(new Command("detect")))
    .description("find faces, or a model's objects, in images and videos")
    .argument("<files...>", "images, videos, or folders of images")
    .option("--json", "print a line of JSON for each image or frame")
    .option(
      "--scan-every <frames>",
      "in a video, how often to look for newcomers (default: 8)",
      wholeNumberIn(1, 1e6),
    )
    .option("--out <path>", "draw the boxes: to this file, or into this folder")
    .addOption(recursiveOption())
    .addOption(forceOption())
    .action(detect);
