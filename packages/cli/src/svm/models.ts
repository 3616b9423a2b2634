// Model files, in LIBSVM's format or in our own.
import { readAs, writeFileSafely } from "@svmface/node/io";
import { decodeSvm, encodeSvm, formatLibsvmModel, parseLibsvmModel, type SvmModel } from "@svmface/smo";
import { amendModel, libsvmObstacle, packedOf } from "@svmface/smo/internal";
import { note } from "../terminal.js";
import type { SvmArguments } from "./arguments.js";
import { type Data, isTable, readData, usesIndexZero } from "./data.js";

export const isOwnName = (path: string): boolean => /\.(smo|svmf)$/i.test(path);

const isOwnFormat = (bytes: Buffer) => bytes.toString("latin1", 0, 4) === "SVMF";

/** The model, with the `firstIndex` of its file. */
export function readModel(path: string, firstIndex?: 0): Promise<SvmModel> {
  return readAs(path, (bytes) => {
    if (isOwnFormat(bytes)) return decodeSvm(bytes);
    const precomputed = bytes.subarray(0, 100).includes("precomputed");
    if (precomputed || (firstIndex === undefined && !usesIndexZero(bytes))) return parseLibsvmModel(bytes);
    return amendModel(parseLibsvmModel(bytes, { firstIndex: 0 }), { firstIndex: 0 });
  });
}

/** A model, and examples whose columns are the model's. */
export async function readModelAndData(
  modelPath: string,
  dataPath: string,
  args: SvmArguments,
): Promise<{ model: SvmModel; data: Data }> {
  const model = await readModel(modelPath);
  const precomputed = model.kernel.type === "precomputed";
  const data = await readData(dataPath, args, {
    model,
    precomputed,
    optionalLabel: true,
    firstIndex: model.firstIndex,
  });
  // A LIBSVM model knows only the indices that its support vectors use.
  if (isTable(dataPath)) {
    const { vectors } = model;
    const shape = [vectors.shape[0], data.vectors.shape[1]];
    const widens =
      "starts" in vectors && packedOf(model).fits.biases.length === 0 && shape[1] > vectors.shape[1];
    return { model: widens ? amendModel(model, { vectors: { ...vectors, shape } }) : model, data };
  }
  if (data.firstIndex === (model.firstIndex ?? 1)) return { model, data };
  const shifted = await readModel(modelPath, 0);
  if (shifted.firstIndex === 0) return { model: shifted, data };
  throw new Error(`The indices in ${dataPath} count from 0, but the model was trained on indices from 1.`);
}

/** Writes the model in LIBSVM's format if that can hold it, and the name does not ask for ours. */
export async function writeModel(path: string, model: SvmModel): Promise<void> {
  const obstacle = libsvmObstacle(model);
  const own = isOwnName(path) || obstacle;
  await writeFileSafely(
    path,
    own ? encodeSvm(model) : formatLibsvmModel(model, { firstIndex: model.firstIndex }),
  );
  if (obstacle && !isOwnName(path))
    note(`${path} is in svmface's own format, as LIBSVM's cannot hold ${obstacle}.`);
}
