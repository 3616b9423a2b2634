// Model files, in LIBSVM's format or in our own.
import { fileError, readAs, signText, statOf, writeFileSafely } from "@svmface/node/io";
import { encodeSvm, formatLibsvmModel, type SvmModel } from "@svmface/smo";
import {
  amendModel,
  decodeSvmInPlace,
  libsvmObstacle,
  packedOf,
  readLibsvmModel,
  toUtf8,
} from "@svmface/smo/internal";
import { note } from "../terminal.js";
import type { SvmArguments } from "./arguments.js";
import { type Data, isTable, readData, usesIndexZero } from "./data.js";
import { piecesOf } from "./pieces.js";

export const isOwnName = (path: string): boolean => /\.(smo|svmf)$/i.test(path);

/** A LIBSVM model of more bytes is read in pieces. Its text is larger than the model itself. */
const LARGE_MODEL = 2 ** 22;

const startsWith = (bytes: Uint8Array, text: string) =>
  String.fromCharCode(...bytes.subarray(0, text.length)) === text;

function parseLibsvm(pieces: Iterable<Uint8Array>, size: number, firstIndex?: 0): SvmModel {
  let zero = firstIndex === 0;
  for (const piece of pieces) zero ||= usesIndexZero(piece);
  const model = readLibsvmModel(pieces, size, { firstIndex: zero ? 0 : 1 });
  return zero && model.kernel.type !== "precomputed" ? amendModel(model, { firstIndex: 0 }) : model;
}

/** The model, with the `firstIndex` of its file. */
export async function readModel(path: string, firstIndex?: 0): Promise<SvmModel> {
  const size = Number((await statOf(path))?.size);
  try {
    const pieces = size > LARGE_MODEL ? piecesOf(path, size) : [];
    const [start] = pieces;
    if (start && startsWith(start, "svm_type")) return parseLibsvm(pieces, size, firstIndex);
  } catch (cause) {
    throw fileError("read", path, cause);
  }
  return readAs(path, (bytes) => {
    if (startsWith(bytes, "SVMF")) return decodeSvmInPlace(bytes);
    const text = toUtf8(bytes);
    return parseLibsvm([text], text.length, firstIndex);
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
    own ? encodeSvm(model) : signText(formatLibsvmModel(model, { firstIndex: model.firstIndex })),
  );
  if (obstacle && !isOwnName(path))
    note(`${path} is in svmface's own format, as LIBSVM's cannot hold ${obstacle}.`);
}
