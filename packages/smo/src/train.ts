import type { ExecutorOptions } from "@svmface/kernel";
import {
  collapse,
  isSparse,
  type PackedSums,
  pickVectors,
  range,
  stackSparse,
  sumAt,
  toSparse,
  toVectors,
  type Vectors,
} from "@svmface/kernel/internal";
import { demandConvergence } from "./checks.js";
import { firstFailure, type PackedFits } from "./fits.js";
import { fitMachines } from "./fitting.js";
import { assembleModel, packedOf } from "./machines.js";
import type { Label, SvmModel } from "./model.js";
import { checkCall, SVM_OPTIONS, type SvmOptions, type TrainingData } from "./options.js";
import { unitVectors } from "./precomputed.js";
import { prepareTraining, type Training } from "./training.js";

export interface TrainOptions extends SvmOptions, ExecutorOptions {
  /** A model to start from, trained on the same rows or on the first of them. It changes only the time taken. */
  readonly warmStart?: SvmModel;
}

/** One weight vector for each machine, in the form of the training rows. */
function collapseAll(vectors: Vectors, fits: PackedFits): { vectors: Vectors; sums: PackedSums } {
  const { biases } = fits;
  const normalAt = (index: number) => fits.normals?.[index] ?? collapse(vectors, sumAt(fits, index));
  return {
    vectors: toVectors(
      isSparse(vectors)
        ? stackSparse(Array.from(biases, (_, i) => toSparse(toVectors([normalAt(i)]))))
        : Array.from(biases, (_, i) => normalAt(i)),
    ),
    sums: {
      starts: range(0, biases.length + 1),
      support: range(0, biases.length),
      weights: new Float64Array(biases.length).fill(1),
      biases,
    },
  };
}

/** Keeps only the rows that the machines use; or one weight vector for each linear machine, if those are fewer. */
function gatherVectors(training: Training, fits: PackedFits): { vectors: Vectors; sums: PackedSums } {
  const { kernel, vectors, targets, members, classCount, againstAll } = training;
  const { starts, weights, biases } = fits;
  const support = fits.support.slice();
  const places = new Int32Array(targets.length);
  for (let k = 0; k < support.length; k++) places[support[k]] = 1;
  const used = range(0, places.length).filter((row) => places[row]);
  if (
    kernel.type === "linear" &&
    biases.length > 0 &&
    (biases.length <= Math.max(1, used.length) || fits.normals)
  )
    return collapseAll(vectors, fits);
  // A machine's vectors then lie together, which makes its sum faster.
  if (classCount > 2 && !againstAll)
    used.set(members.flatMap((own) => Array.from(own)).filter((row) => places[row]));
  for (let i = 0; i < used.length; i++) places[used[i]] = i;
  for (let k = 0; k < support.length; k++) support[k] = places[support[k]];
  return {
    vectors:
      kernel.type === "precomputed"
        ? unitVectors(kernel, used, vectors.shape[1])
        : pickVectors(vectors, used),
    sums: { starts, support, weights, biases },
  };
}

export function toModel<L extends Label>(training: Training<L>, fits: PackedFits): SvmModel<L> {
  const { formulation, kernel, classes, precedence, classCount, againstAll, kept } = training;
  const { vectors, sums } = gatherVectors(training, fits);
  const own = kernel.type === "precomputed" ? { type: kernel.type } : kernel;
  const fields = { type: formulation.type, kernel: own, vectors, classes, precedence, ...kept };
  return assembleModel(fields, { classCount, againstAll, sums, fits });
}

/**
 * Trains a classifier, a regression or a one-class SVM. By default it is a C-SVC with a Gaussian kernel.
 * @throws (as a rejection) If the data or an option is bad, naming it. Also if the solver does not converge, unless you set
 * `maxIterations`: then `fits` says whether it did.
 * @example
 * const model = await trainSvm({ vectors: [[0], [1], [5], [6]], labels: ["low", "low", "high", "high"] }, { C: 10 });
 * @example
 * const model = await trainSvm({ records: penguins, label: "species" }, { scale: "standard" });
 */
export async function trainSvm<L extends Label = number>(
  data: TrainingData<L>,
  options: TrainOptions = {},
): Promise<SvmModel<L>> {
  checkCall(data, options, [...SVM_OPTIONS, "warmStart"]);
  const training = prepareTraining(data, options);
  const fits = await fitMachines(training, options, options.warmStart && packedOf(options.warmStart).fits);
  const failure = firstFailure(fits);
  if (failure && options.maxIterations === undefined) demandConvergence(failure);
  return toModel(training, fits);
}
