// A thousand classes have half a million machines, too many for an object and two arrays each. So the library works on
// a packed form, and a model with many machines makes its `machines` and `fits` only if someone reads them.
import { demandArrays, type PackedSums, packSums, sumAt } from "@svmface/kernel/internal";
import { fitAt, type PackedFits, packFits } from "./fits.js";
import type { Label, Sides, SvmModel } from "./model.js";

/** Which machines a model has. */
export interface Layout {
  /** 0 for one-class and regression. */
  readonly classCount: number;
  /** One machine for each class, and not one for each pair. */
  readonly againstAll: boolean;
}

export interface Packed extends Layout {
  readonly sums: PackedSums;
  readonly fits: PackedFits;
}

/** All of a model that is not in `Packed`. */
export type ModelFields<L extends Label = Label> = Omit<SvmModel<L>, "machines" | "fits">;

const MAX_UNPACKED = 100;
const NO_SIDES: Sides = { positive: -1, negative: -1 };

const packedForms = new WeakMap<SvmModel, Packed>();

/** The place of the machine for classes `earlier` and `later`, among those of `count` classes. */
export const pairIndex = (count: number, earlier: number, later: number): number =>
  ((earlier * (2 * count - earlier - 3)) >> 1) + later - 1;

export const countMachines = ({ classCount, againstAll }: Layout): number =>
  classCount === 0 ? 1 : againstAll ? classCount : (classCount * (classCount - 1)) / 2;

/** A function from a machine's place to its sides. It is fastest on rising places. */
export function sidesIn({ classCount, againstAll }: Layout): (index: number) => Sides {
  if (classCount === 0) return () => NO_SIDES;
  if (againstAll) return (positive) => ({ positive, negative: -1 });
  let negative = 0;
  return (index) => {
    if (index < pairIndex(classCount, negative, negative + 1)) negative = 0;
    while (index > pairIndex(classCount, negative, classCount - 1)) negative++;
    return { positive: index - pairIndex(classCount, negative, 0), negative };
  };
}

export function assembleModel<L extends Label>(fields: ModelFields<L>, packed: Packed): SvmModel<L> {
  const sidesOf = sidesIn(packed);
  let machines: SvmModel["machines"] | undefined;
  let fits: SvmModel["fits"] | undefined;
  const lazy = {
    ...fields,
    get machines() {
      machines ??= Array.from(packed.sums.biases, (_, i) => ({ ...sidesOf(i), ...sumAt(packed.sums, i) }));
      return machines;
    },
    get fits() {
      fits ??= Array.from(packed.fits.biases, (_, i) => fitAt(packed.fits, i));
      return fits;
    },
  };
  const model = countMachines(packed) > MAX_UNPACKED ? lazy : { ...lazy };
  packedForms.set(model, packed);
  return model;
}

/** @throws TypeError if it is no model, or has been through JSON. */
export function packedOf(model: SvmModel): Packed {
  const known = packedForms.get(model);
  if (known) return known;
  if (!Array.isArray(model?.machines)) {
    const advice =
      model instanceof Promise
        ? "a promise: await it"
        : model && "weights" in model
          ? "an expansion: run it with evaluateExpansion, or give reduce the whole model"
          : "something else";
    throw new TypeError(`Expected a model from trainSvm, but this is ${advice}.`);
  }
  const { machines, fits = [], classes, scaler } = model;
  for (const { support, weights } of machines) demandArrays("The model", support, weights);
  if (scaler) demandArrays("The model", scaler.offsets, scaler.factors);
  const againstAll = classes.length > 0 && machines[0]?.negative < 0;
  const packed = { classCount: classes.length, againstAll, sums: packSums(machines), fits: packFits(fits) };
  packedForms.set(model, packed);
  return packed;
}

/** Leaves `machines` and `fits` unread, which spreading the model would not. */
export function fieldsOf<L extends Label>(model: SvmModel<L>): ModelFields<L> {
  const names = Object.keys(model).filter((name) => name !== "machines" && name !== "fits");
  return Object.fromEntries(names.map((name) => [name, Reflect.get(model, name)])) as ModelFields<L>;
}

/** A copy of the model with the same machines, and some other fields. */
export function amendModel<L extends Label>(
  model: SvmModel<L>,
  changes: Partial<ModelFields<L>>,
): SvmModel<L> {
  const packed = packedOf(model);
  return assembleModel({ ...fieldsOf(model), ...changes }, packed);
}
