import { forEachEntry } from "@svmface/kernel/internal";
import { type ModelFields, packedOf, sidesIn } from "../machines.js";
import type { SvmModel } from "../model.js";
import { KERNELS, libsvmPlaces, NOTES, TYPES } from "./libsvm-model.js";
import { checkSparseOptions, formatPairs, type IndexOptions } from "./sparse-lines.js";

const keyOf = (table: object, value: string) =>
  Object.entries(table).find((entry) => entry[1] === value)?.[0];

/** What the model has that a LIBSVM model file cannot hold, if anything. */
export function libsvmObstacle(model: SvmModel): string | undefined {
  const { kernel, scaler, classes }: ModelFields = model;
  if (!keyOf(KERNELS, kernel.type)) return `a ${kernel.type} kernel`;
  if (scaler) return "a scaler";
  if (packedOf(model).againstAll) return "one-vs-all machines";
  const odd = classes.find((label) => label !== (Number(label) | 0));
  return odd === undefined ? undefined : `the label ${JSON.stringify(odd)}, which is no 32-bit whole number`;
}

/** Calls `visit` with each weight as LIBSVM has it, and with the ranks of its machine's classes. */
function forEachWeight(
  model: SvmModel,
  visit: (row: number, weight: number, first: number, second: number) => void,
): void {
  const packed = packedOf(model);
  const { starts, support, weights, biases } = packed.sums;
  const [sidesOf, placeOf] = [sidesIn(packed), libsvmPlaces(model.precedence)];
  for (let machine = 0; machine < biases.length; machine++) {
    const { sign, first, second } = placeOf(sidesOf(machine));
    for (let k = starts[machine]; k < starts[machine + 1]; k++)
      visit(support[k], sign * weights[k], first, second);
  }
}

/** For each vector, the rank of a class that all its machines have, if there is one; by its weight's sign if there are two. */
function findHomes(model: SvmModel): Int32Array {
  const homes = new Int32Array(model.vectors.shape[0]).fill(-1);
  const others = homes.slice();
  forEachWeight(model, (row, weight, first, second) => {
    if (homes[row] < 0) {
      homes[row] = weight > 0 || model.classes.length === 0 ? first : second;
      others[row] = first + second - homes[row];
    } else {
      if (others[row] === first || others[row] === second) homes[row] = others[row];
      others[row] = -1;
    }
  });
  return homes;
}

/** For each class, its vectors with their weights. A vector that has no one class is listed in several. */
function groupVectors(model: SvmModel, count: number): Map<number, Float64Array>[] {
  const groups = Array.from({ length: count }, () => new Map<number, Float64Array>());
  const homes = findHomes(model);
  forEachWeight(model, (row, weight, first, second) => {
    const group = groups[homes[row] === second ? second : first];
    let weights = group.get(row);
    if (!weights) {
      weights = new Float64Array(count - 1);
      group.set(row, weights);
    }
    weights[homes[row] === second ? first : second - 1] += weight;
  });
  return groups;
}

/** Under a precomputed kernel, a vector is the number of its column, from 1. */
function formatVector({ kernel, vectors }: SvmModel, row: number, options: IndexOptions): string {
  if (kernel.type !== "precomputed") return formatPairs(vectors, row, options);
  let serial = 0;
  forEachEntry(vectors, row, (column) => {
    serial = column + 1;
  });
  return ` 0:${serial}`;
}

function numbersOfMachines(model: SvmModel) {
  const { calibration, precedence, errorScale } = model;
  const packed = packedOf(model);
  const { biases } = packed.sums;
  const [sidesOf, placeOf] = [sidesIn(packed), libsvmPlaces(precedence)];
  const [rho, probA, probB] = [0, 1, 2].map(() => new Float64Array(biases.length));
  for (let machine = 0; machine < biases.length; machine++) {
    const { index, sign } = placeOf(sidesOf(machine));
    rho[index] = -sign * biases[machine];
    if (!calibration) continue;
    probA[index] = -calibration[machine].slope;
    probB[index] = -sign * calibration[machine].intercept;
  }
  const probabilities = calibration
    ? { probA: probA.join(" "), probB: probB.join(" ") }
    : { probA: errorScale };
  return { rho: rho.join(" "), probabilities };
}

/**
 * The text of a model file for LIBSVM's `svm-predict`.
 * @throws TypeError if the model has what that format lacks: a scaler, one-vs-all machines, a parts or custom kernel, or
 * labels that are not whole numbers.
 * @example
 * await writeFile("heart.model", formatLibsvmModel(model));
 */
export function formatLibsvmModel(model: SvmModel, options: IndexOptions = {}): string {
  checkSparseOptions(options, ["firstIndex"]);
  const count = packedOf(model).classCount || 2;
  const obstacle = libsvmObstacle(model);
  if (obstacle)
    throw new TypeError(`A LIBSVM model file cannot hold ${obstacle}: save the model with encodeSvm.`);
  const { kernel, classes, precedence } = model;
  const groups = groupVectors(model, count);
  const lines = groups.flatMap((group) =>
    Array.from(group, ([row, weights]) => weights.join(" ") + formatVector(model, row, options)),
  );
  const { rho, probabilities } = numbersOfMachines(model);
  const header = {
    svm_type: keyOf(TYPES, model.type),
    kernel_type: keyOf(KERNELS, kernel.type),
    ...("degree" in kernel && { degree: kernel.degree }),
    ...("gamma" in kernel && { gamma: kernel.gamma }),
    ...("offset" in kernel && { coef0: kernel.offset }),
    nr_class: count,
    total_sv: lines.length,
    rho,
    ...(classes.length > 0 && { label: precedence.map((position) => classes[position]).join(" ") }),
    ...probabilities,
    ...(classes.length > 0 && { nr_sv: groups.map((group) => group.size).join(" ") }),
  };
  const notes = Object.entries(NOTES).flatMap(([field, mark]) => {
    const value = Reflect.get(model, field);
    return value === undefined ? [] : mark + JSON.stringify(value);
  });
  const fields = Object.entries(header).flatMap(([name, value]) =>
    value === undefined ? [] : `${name} ${value}`.trim(),
  );
  return [...fields, "SV", ...lines, ...notes, ""].join("\n");
}
