import type { CustomKernel } from "@svmface/kernel";
import { damaged, decodeContainer, encodeContainer } from "@svmface/kernel/container";
import { checkKernel, isSparse, toVectors } from "@svmface/kernel/internal";
import type { Label, Machine, SvmModel } from "./model.js";

const FORMAT = { kind: "svm", version: 1 };

/**
 * The whole model as bytes, apart from a custom kernel's function.
 * @throws RangeError past 1 GiB.
 */
export function encodeSvm(model: SvmModel): Uint8Array {
  const { vectors } = model;
  const plain = isSparse(vectors)
    ? vectors
    : { data: vectors.data, shape: vectors.shape, stride: vectors.stride, offset: 0 };
  return encodeContainer(FORMAT, { ...model, vectors: plain });
}

/**
 * The model that `encodeSvm` saved.
 * @param options.kernel The model's custom kernel, if it has one.
 * @throws If the bytes are no SVM, are damaged or are of a newer version, or a custom kernel is missing.
 */
export function decodeSvm<L extends Label = Label>(
  bytes: Uint8Array | ArrayBuffer,
  options: { kernel?: CustomKernel } = {},
): SvmModel<L> {
  const saved = decodeContainer(FORMAT, bytes).value as SvmModel<L>;
  const vectors = toVectors(saved?.vectors, "the model's vectors");
  const fits = ({ support, weights }: Machine) =>
    support.length === weights.length && support.every((row) => row >= 0 && row < vectors.shape[0]);
  if (!saved.machines?.length || !saved.machines.every(fits))
    throw damaged("its machines do not fit its vectors");
  const kernel = saved.kernel.type === "custom" ? options.kernel : saved.kernel;
  if (!kernel)
    throw new TypeError("The SVM has a custom kernel, which cannot be saved: pass it as { kernel }.");
  checkKernel(kernel, vectors.shape[1]);
  return { ...saved, kernel, vectors };
}
