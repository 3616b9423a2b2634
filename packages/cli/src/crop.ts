import { extname, join } from "node:path";
import { type CropOptions, cropFace } from "@svmface/edit";
import { checkOutputs, detectFiles, type FileResult, readImage, writeFileSafely } from "@svmface/node";
import { encodeAs, isVideo, toSharp } from "@svmface/node/internal";
import { Command } from "commander";
import {
  detectOptionsOf,
  forceOption,
  numberIn,
  type SearchArguments,
  wholeNumberIn,
  withSearchOptions,
} from "./arguments.js";
import { type ExecutorArguments, withExecutor, withExecutorOptions } from "./executor.js";
import { checkDistinct, type FileArguments, findInputs, recursiveOption, writableName } from "./files.js";
import { modelFilesOf, modelsOf } from "./models.js";
import { print, reportFailure } from "./terminal.js";

interface CropArguments extends SearchArguments, ExecutorArguments, FileArguments, CropOptions {
  readonly out: string;
}

/** a.jpg gives a-1.jpg, a-2.jpg and so on. */
const numbered = (path: string, number: number) =>
  `${path.slice(0, -extname(path).length)}-${number}${extname(path)}`;

async function crop(paths: string[], args: CropArguments): Promise<void> {
  const { size, margin, align, force } = args;
  const models = await modelsOf(args);
  const found = await findInputs(paths, args);
  const files = found.map(({ file }) => file);
  const video = files.find(isVideo);
  if (video) throw new Error(`Cannot crop ${video}: it is a video, and crop takes images.`);
  const names = found.map(({ name }) => join(args.out, writableName(name)));
  checkDistinct(names.map((name) => numbered(name, 1)));

  // The crops' names depend on how many faces there are, so all the photos are searched before any is written.
  const results: FileResult[] = [];
  await withExecutor(args, async (executor) => {
    for await (const result of detectFiles(models, files, { ...detectOptionsOf(args), executor }))
      results.push(result);
  });
  const outputs = results.map((result, i) =>
    "error" in result ? [] : result.detections.map((_, k) => numbered(names[i], k + 1)),
  );
  await checkOutputs(outputs.flat(), { kind: "crop", inputs: [...files, ...modelFilesOf(args)], force });

  async function writeCrops(result: FileResult, paths: readonly string[]): Promise<void> {
    if ("error" in result) throw result.error;
    if (paths.length > 0) {
      const image = await readImage(result.file);
      for (const [k, path] of paths.entries()) {
        const picture = await toSharp(cropFace(image, result.detections[k], { size, margin, align }));
        await writeFileSafely(path, await encodeAs("crop", path, picture));
      }
    }
    print([`${result.file}: ${paths.length} found`, ...paths.map((path) => `  ${path}`)]);
  }
  for (const [i, result] of results.entries()) await writeCrops(result, outputs[i]).catch(reportFailure);
}

export const cropCommand = (): Command =>
  withExecutorOptions(withSearchOptions(new Command("crop")))
    .description("write each face in some images as a square picture of its own")
    .argument("<files...>", "images, or folders of them")
    .requiredOption("--out <folder>", "where to write the crops")
    .option(
      "--size <pixels>",
      "each crop's side (default: as large as in the image)",
      wholeNumberIn(1, 16384),
    )
    .option("--margin <share>", "what to add on each side of a face (default: 0.3)", numberIn(0, 10))
    .option("--align", "turn each face upright, with its eyes level and at a fixed place")
    .addOption(recursiveOption())
    .addOption(forceOption())
    .action(crop);
