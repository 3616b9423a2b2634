import { createTracker } from "@svmface/detector";
import type { AnyModel } from "@svmface/detector/internal";
import {
  checkOutputs,
  detectFiles,
  type FileResult,
  type Mark,
  openVideo,
  readImage,
  writeImage,
  writeVideo,
} from "@svmface/node";
import { isVideo, splitAtVideos } from "@svmface/node/internal";
import { Command } from "commander";
import {
  detectOptionsOf,
  forceOption,
  type SearchArguments,
  wholeNumberIn,
  withSearchOptions,
} from "./arguments.js";
import { type ExecutorArguments, withExecutor, withExecutorOptions } from "./executor.js";
import { type FileArguments, findInputs, outputsFor, recursiveOption } from "./files.js";
import { MOUTH, modelFilesOf, modelsOf } from "./models.js";
import { checkMouthsCanBeRead, createMouthReader, type FaceWithMouth } from "./mouths.js";
import { isListening, print, reportFailure, warn } from "./terminal.js";

interface DetectArguments extends SearchArguments, ExecutorArguments, FileArguments {
  readonly json?: boolean;
  readonly scanEvery?: number;
}

function describe(place: string, detections: readonly (FaceWithMouth & { id?: number })[]): string[] {
  const lines = detections.map(({ label, id, x, y, width, height, score, mouth }) => {
    const [left, top, across, down] = [x, y, width, height].map(Math.round);
    const state = mouth ? `, mouth ${mouth.state}` : "";
    return `  ${label}${id ? ` #${id}` : ""} ${across}×${down} at (${left}, ${top}), score ${score.toFixed(3)}${state}`;
  });
  return [`${place}: ${detections.length} found`, ...lines];
}

/** Each detection, and its mouth. */
const marksOf = (detections: readonly FaceWithMouth[]): Mark[] =>
  detections.flatMap((each) =>
    each.mouth ? [each, { ...each.mouth.region, caption: each.mouth.state }] : each,
  );

async function detectInVideo(
  models: AnyModel[],
  file: string,
  output: string | undefined,
  args: DetectArguments,
) {
  const tracker = createTracker(models, { ...detectOptionsOf(args), scanEvery: args.scanEvery });
  const addMouths = args.model?.includes(MOUTH) ? await createMouthReader() : undefined;
  const video = await openVideo(file, { approximate: output === undefined, onWarning: warn });
  let frame = 0;
  async function* tracked() {
    for await (const image of video) {
      const found = tracker.track(image);
      const detections = addMouths?.(image, found) ?? found;
      const result = { file, frame, time: image.time, width: image.width, height: image.height, detections };
      print(args.json ? JSON.stringify(result) : describe(`${file}, frame ${frame}`, detections));
      frame++;
      yield { image, boxes: marksOf(detections) };
    }
  }
  if (output) await writeVideo(output, tracked(), { frameRate: video.frameRate, soundFrom: file });
  else for await (const _ of tracked()) if (!isListening()) break;
}

async function detectInImages(
  models: AnyModel[],
  files: string[],
  outputs: string[] | undefined,
  args: DetectArguments,
) {
  const addMouths = args.model?.includes(MOUTH) ? await createMouthReader() : undefined;

  /** Workers do not have the mouth model, so it runs here, and the drawing waits for it. */
  async function finish(result: FileResult, output?: string) {
    if ("error" in result) throw result.error;
    if (!addMouths) return result;
    const image = await readImage(result.file);
    const detections = addMouths(image, result.detections);
    if (output) await writeImage(output, image, marksOf(detections));
    return { ...result, detections };
  }

  await withExecutor(args, async (executor) => {
    const options = { ...detectOptionsOf(args), outputs: addMouths ? undefined : outputs, executor };
    let index = 0;
    for await (const found of detectFiles(models, files, options)) {
      const result = await finish(found, outputs?.[index++]).catch(reportFailure);
      if (result) print(args.json ? JSON.stringify(result) : describe(result.file, result.detections));
      if (!outputs && !isListening()) break;
    }
  });
}

async function detect(paths: string[], args: DetectArguments): Promise<void> {
  // Mouths are read in the faces of the other models, or of the default one.
  const finders = args.model?.filter((name) => name !== MOUTH);
  const models = await modelsOf({ model: finders?.length ? finders : undefined });
  if (args.model?.includes(MOUTH)) checkMouthsCanBeRead(models);
  const inputs = await findInputs(paths, args);
  const files = inputs.map(({ file }) => file);
  const outputs = args.out === undefined ? undefined : await outputsFor(inputs, args.out);
  await checkOutputs(outputs ?? [], {
    kind: "drawing",
    inputs: [...files, ...modelFilesOf(args)],
    force: args.force,
  });
  for (const indices of splitAtVideos(files)) {
    const pick = (all: string[]) => indices.map((index) => all[index]);
    const [first] = indices;
    if (isVideo(files[first]))
      await detectInVideo(models, files[first], outputs?.[first], args).catch(reportFailure);
    else await detectInImages(models, pick(files), outputs && pick(outputs), args);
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
