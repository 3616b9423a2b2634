import { basename, extname, join } from "node:path";
import type { Detection } from "@svmface/detector";
import { canWriteImage, detectFiles, isFolder, listImages, refuseToOverwrite } from "@svmface/node";
import { Command } from "commander";
import { detectOptionsOf, modelsOf, type SearchArguments, withSearchOptions } from "./arguments.js";
import { type ExecutorArguments, withExecutor, withExecutorOptions } from "./executor.js";
import { reportFailure } from "./failure.js";

interface DetectArguments extends SearchArguments, ExecutorArguments {
  readonly json?: boolean;
  readonly out?: string;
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

/** Where each file's drawing goes: `out` itself if it has an extension, and otherwise into that folder. */
async function outputsFor(files: readonly string[], out: string): Promise<string[]> {
  const single = extname(out) !== "" && !out.endsWith("/") && !(await isFolder(out));
  if (single && files.length > 1)
    throw new Error(`--out must be a folder, as there are ${files.length} images.`);
  const outputs = single
    ? [out]
    : files.map((file) => join(out, basename(file) + (canWriteImage(file) ? "" : ".png")));
  const seen = new Set<string>();
  for (const output of outputs) {
    if (seen.has(output.toLowerCase()))
      throw new Error(`Two of the images would both be drawn to ${output}.`);
    seen.add(output.toLowerCase());
  }
  await refuseToOverwrite(outputs, files);
  return outputs;
}

function describe(file: string, detections: readonly Detection[]): string {
  const lines = detections.map(({ label, x, y, width, height, score }) => {
    const [left, top, across, down] = [x, y, width, height].map(Math.round);
    return `  ${label} ${across}×${down} at (${left}, ${top}), score ${score.toFixed(3)}`;
  });
  return [`${file}: ${detections.length} found`, ...lines].join("\n");
}

async function detect(paths: string[], args: DetectArguments): Promise<void> {
  const models = await modelsOf(args);
  const files = await expandFolders(paths);
  const outputs = args.out === undefined ? [] : await outputsFor(files, args.out);
  await withExecutor(args, async (executor) => {
    for await (const result of detectFiles(models, files, { ...detectOptionsOf(args), outputs, executor })) {
      if ("error" in result) reportFailure(result.error);
      else console.log(args.json ? JSON.stringify(result) : describe(result.file, result.detections));
    }
  });
}

export const detectCommand = (): Command =>
  withExecutorOptions(withSearchOptions(new Command("detect")))
    .description("find faces, or a model's objects, in images")
    .argument("<files...>", "images, or folders of images")
    .option("--json", "print a line of JSON for each image")
    .option("--out <path>", "draw the boxes: to this file, or into this folder")
    .action(detect);
