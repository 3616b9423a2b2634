import { existsSync } from "node:fs";
import { decodeModel, encodeModel, type Model } from "@svmface/detector";
import { isFolder, readAs, writeFileSafely } from "./files.js";

/** @throws Error of one sentence if the file is missing, or is not a whole detector model. */
export const readModel = (path: string): Promise<Model> => readAs(path, decodeModel);

/** @throws Error of one sentence if saving a model at the path would replace something that is not a model. */
export async function checkModelPath(path: string): Promise<void> {
  if (await isFolder(path)) throw new Error(`Cannot write ${path}: it is a folder.`);
  const isModel = (bytes: Buffer) => "SVMF".startsWith(bytes.toString("latin1", 0, 4));
  if (existsSync(path) && !(await readAs(path, isModel)))
    throw new Error(`Cannot write ${path}: it is already there, and is not a model.`);
}

/** Saves a model whole or not at all. @throws As `checkModelPath` does, or if the file cannot be written. */
export async function writeModel(path: string, model: Model): Promise<void> {
  await checkModelPath(path);
  await writeFileSafely(path, encodeModel(model));
}
