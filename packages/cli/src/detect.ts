import { basename, extname, join } from "node:path";
import { createTracker, type Detection, type Model } from "@svmface/detector";
import { checkOutputs, detectFiles, listImages, openVideo, writeVideo } from "@svmface/node";
import { canWriteImage, canWriteVideo, isFolder, isVideo } from "@svmface/node/internal";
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
import { isListening, print, reportFailure, warn } from "./terminal.js";

interface DetectArguments extends SearchArguments, ExecutorArguments {
  readonly json?: boolean;
  readonly force?: boolean;
  readonly out?: string;
  readonly scanEvery?: number;
}

async function expandFolders(paths: readonly string[]): Promise<string[]> {
  const files: string[][] = [];
  for (const path of paths) {
    const found = (await isFolder(path)) ? await listImages(path) : [path];
    if (found.length === 0) reportFailure(`There is no image in ${path}.`);
    files.push(found);
  }
  return files.flat();
}

function addedExtension(file: string): string {
  if (isVideo(file)) return canWriteVideo(file) ? "" : ".mp4";
  return canWriteImage(file) ? "" : ".png";
}

/** Where each file's drawing goes: `out` itself if it has an extension, and otherwise into that folder. */
async function outputsFor(files: readonly string[], out: string): Promise<string[]> {
  const single = extname(out) !== "" && !out.endsWith("/") && !(await isFolder(out));
  if (single && files.length > 1)
    throw new Error(`--out must be a folder, as there are ${files.length} files.`);
  const outputs = single ? [out] : files.map((file) => join(out, basename(file) + addedExtension(file)));
  const seen = new Set<string>();
  for (const output of outputs) {
    if (seen.has(output.toLowerCase())) throw new Error(`Two of the files would both be drawn to ${output}.`);
    seen.add(output.toLowerCase());
  }
  return outputs;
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
  const video = await openVideo(file, { onWarning: warn });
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
  const files = await expandFolders(paths);
  const outputs = args.out === undefined ? [] : await outputsFor(files, args.out);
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
    .addOption(forceOption())
    .action(detect);
