// From the files and folders on a command line to the files that are read, and to where their copies go.
import { basename, extname, join, relative, resolve, sep } from "node:path";
import { canWriteImage, canWriteVideo, isFolder, isImage, isVideo, listWhere } from "@svmface/node/internal";
import { Option } from "commander";
import { reportFailure, warn } from "./terminal.js";

export interface FileArguments {
  readonly out?: string;
  readonly recursive?: boolean;
  readonly force?: boolean;
}

export interface Input {
  readonly file: string;
  /** Its path below the folder that it was found in, which its copy keeps. */
  readonly name: string;
}

export const recursiveOption = (): Option =>
  new Option("--recursive", "also look in the folders below a folder");

const isBelow = (folder: string, path: string) => resolve(path).startsWith(join(resolve(folder), sep));

/** Each file, and the images in each folder; and its videos too, if `videos`. An empty folder is reported. */
export async function findInputs(
  paths: readonly string[],
  { out, recursive }: FileArguments,
  videos = false,
): Promise<Input[]> {
  async function inputsIn(folder: string): Promise<Input[]> {
    const isEarlierOutput = (file: string) => out !== undefined && isBelow(folder, out) && isBelow(out, file);
    const isWanted = async (file: string) =>
      !isEarlierOutput(file) && ((videos && isVideo(file)) || (await isImage(file)));
    const files = await listWhere(folder, isWanted, { recursive, onWarning: warn });
    if (files.length === 0) reportFailure(`There is no image${videos ? " or video" : ""} in ${folder}.`);
    return files.map((file) => ({ file, name: relative(folder, file) }));
  }
  const inputs: Input[][] = [];
  for (const path of paths)
    inputs.push((await isFolder(path)) ? await inputsIn(path) : [{ file: path, name: basename(path) }]);
  return inputs.flat();
}

/** The name of a copy: the same, with an extension added if we cannot write that type of file. */
export function writableName(name: string): string {
  if (isVideo(name)) return canWriteVideo(name) ? name : `${name}.mp4`;
  return canWriteImage(name) ? name : `${name}.png`;
}

/** @throws Error if two paths would be one file on some system. */
export function checkDistinct(outputs: readonly string[]): void {
  const seen = new Set<string>();
  for (const output of outputs) {
    const key = output.normalize().toLowerCase();
    if (seen.has(key)) throw new Error(`Two of the files would both be written to ${output}.`);
    seen.add(key);
  }
}

/** Where each file's copy goes: `out` itself if it has an extension, and otherwise into that folder. */
export async function outputsFor(inputs: readonly Input[], out: string): Promise<string[]> {
  const single = extname(out) !== "" && !out.endsWith("/") && !(await isFolder(out));
  if (single && inputs.length > 1)
    throw new Error(`--out must be a folder, as there are ${inputs.length} files.`);
  const outputs = inputs.map(({ name }) => (single ? out : join(out, writableName(name))));
  checkDistinct(outputs);
  return outputs;
}

/** @throws Error unless a browser would open a file of that name as a page. */
export function checkReportName(report: string | undefined): void {
  if (report !== undefined && !/\.html?$/i.test(report))
    throw new Error(`Cannot write ${report}: end a report's name in .html.`);
}
