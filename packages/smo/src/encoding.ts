// An SVM in the model file: see docs/model-format.md.
import { checkOptions } from "@svmface/checks";
import type { CustomKernel } from "@svmface/kernel";
import { damaged, decodeContainer, encodeContainer } from "@svmface/kernel/container";
import { checkKernel, isSparse, type PackedSums, toVectors } from "@svmface/kernel/internal";
import { type PackedFits, REPORT_LENGTH } from "./fits.js";
import { assembleModel, countMachines, fieldsOf, type ModelFields, packedOf } from "./machines.js";
import type { Label, SvmModel } from "./model.js";
import { kernelToEvaluate } from "./precomputed.js";

const FORMAT = { kind: "svm", version: 2 };

/** Version 2. Version 1 was the model itself, with an object for each machine and each fit. */
interface Saved<L extends Label> extends ModelFields<L> {
  readonly againstAll: boolean;
  readonly machines: PackedSums;
  /** Without the arrays that it shares with `machines`. */
  readonly fits: Pick<PackedFits, "reports"> & Partial<PackedFits>;
}

function toSaved<L extends Label>(model: SvmModel<L>): Saved<L> {
  const { againstAll, sums, fits } = packedOf(model);
  const own = Object.entries(fits).filter(([name, array]) => array !== Reflect.get(sums, name));
  return {
    ...fieldsOf(model),
    againstAll,
    machines: sums,
    fits: { ...Object.fromEntries(own), reports: fits.reports },
  };
}

/** Whether there are `count` sums, over rows below `rows`. */
function holdsSums({ starts, support, weights, biases }: PackedSums, count: number, rows: number): boolean {
  if (biases?.length !== count || starts?.length !== count + 1) return false;
  if (support?.length !== starts[count] || weights?.length !== starts[count]) return false;
  for (let k = 0; k < support.length; k++) if (!(support[k] >= 0 && support[k] < rows)) return false;
  return starts.every((start, i) => start >= (starts[i - 1] ?? 0));
}

/**
 * The whole model as bytes, apart from a custom kernel's function.
 * @throws TypeError if it is no model, and RangeError past 1 GiB.
 * @example
 * await writeFile("model.smo", encodeSvm(model));
 */
export function encodeSvm(model: SvmModel): Uint8Array {
  const saved = toSaved(model);
  const vectors = toVectors(model.vectors, "the model's vectors");
  const layout = packedOf(model);
  if (!holdsSums(saved.machines, countMachines(layout), vectors.shape[0]))
    throw new RangeError("This model cannot be saved: its machines do not fit its vectors and classes.");
  const { shape } = vectors;
  const plain = isSparse(vectors)
    ? { shape, starts: vectors.starts, indices: vectors.indices, values: vectors.values }
    : { shape, data: vectors.data, stride: vectors.stride, offset: 0 };
  return encodeContainer(FORMAT, { ...saved, vectors: plain });
}

/**
 * The model that `encodeSvm` saved.
 * @param options.kernel The model's custom kernel, if it has one.
 * @throws If the bytes are no SVM, are damaged or are of a newer version, or a custom kernel is missing.
 * @example
 * const model = decodeSvm(await readFile("model.smo"));
 */
export function decodeSvm<L extends Label = Label>(
  bytes: Uint8Array | ArrayBuffer,
  options: { kernel?: CustomKernel } = {},
): SvmModel<L> {
  checkOptions(options, ["kernel"]);
  return fromSaved(decodeContainer(FORMAT, bytes), options.kernel);
}

/** Like `decodeSvm`, in half the memory: the model takes over `bytes`. */
export const decodeSvmInPlace = (bytes: Uint8Array): SvmModel =>
  fromSaved(decodeContainer(FORMAT, bytes, true));

function fromSaved<L extends Label>(
  { version, value }: ReturnType<typeof decodeContainer>,
  custom?: CustomKernel,
): SvmModel<L> {
  if (!(value as Saved<L>)?.machines) throw damaged("it has no machines");
  const {
    againstAll,
    machines: sums,
    fits: own,
    ...fields
  } = version === 1 ? toSaved(value as SvmModel<L>) : (value as Saved<L>);
  const vectors = toVectors(fields.vectors, "the model's vectors");
  const layout = { classCount: fields.classes?.length, againstAll };
  const fits = { ...sums, ...own };
  if (
    !holdsSums(sums, countMachines(layout), vectors.shape[0]) ||
    !holdsSums(fits, fits.reports?.length / REPORT_LENGTH, Infinity)
  )
    throw damaged("its machines do not fit its vectors");
  const kernel = fields.kernel?.type === "custom" ? custom : fields.kernel;
  if (!kernel)
    throw new TypeError("The SVM has a custom kernel, which cannot be saved: pass it as { kernel }.");
  checkKernel(kernelToEvaluate(kernel), vectors.shape[1]);
  return assembleModel({ ...fields, kernel, vectors }, { ...layout, sums, fits });
}
