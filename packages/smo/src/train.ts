import {
  collapse,
  createGram,
  isSparse,
  pickVectors,
  range,
  toSparse,
  toVectors,
} from "@svmface/kernel/internal";
import { demandConvergence } from "./checks.js";
import { type Fit, fit, withHint } from "./formulations.js";
import type { Label, SvmModel } from "./model.js";
import type { SvmOptions, TrainingData } from "./options.js";
import {
  forEachMachine,
  pieceOf,
  prepareTraining,
  sampleOf,
  type Training,
  toleranceFor,
} from "./training.js";

/** Keeps only the rows that the machines use; or, under the linear kernel, one weight vector for each. */
function gatherMachines(
  { kernel, vectors, sides }: Training,
  fits: Fit[],
): Pick<SvmModel, "vectors" | "machines"> {
  if (kernel.type === "linear") {
    const normals = toVectors(fits.map((result) => collapse(vectors, result)));
    return {
      vectors: isSparse(vectors) ? toSparse(normals) : normals,
      machines: fits.map(({ bias }, i) => ({
        ...sides[i],
        support: Int32Array.of(i),
        weights: Float64Array.of(1),
        bias,
      })),
    };
  }
  const places = new Int32Array(vectors.shape[0]);
  for (const { support } of fits) for (const row of support) places[row] = 1;
  const used = range(0, places.length).filter((row) => places[row]);
  for (let i = 0; i < used.length; i++) places[used[i]] = i;
  return {
    vectors: pickVectors(vectors, used),
    machines: fits.map(({ support, weights, bias }, i) => ({
      ...sides[i],
      support: support.map((row) => places[row]),
      weights,
      bias,
    })),
  };
}

/**
 * Trains a classifier, a regression or a one-class SVM. By default it is a C-SVC with a Gaussian kernel.
 * @throws (as a rejection) If the data or an option is bad, naming it. Also if the solver does not converge, unless you set
 * `maxIterations`: then `fits` says whether it did.
 */
export async function trainSvm<L extends Label = number>(
  data: TrainingData<L>,
  options: SvmOptions = {},
): Promise<SvmModel<L>> {
  const training = prepareTraining(data, options);
  const { formulation, kernel, classes, precedence, scaler, sides, vectors } = training;
  const gram = createGram(kernel, vectors, toleranceFor(training, options));
  const rows = range(0, vectors.shape[0]);
  const fits: Fit[] = [];
  const shared = sides.length > 1 && sides[0].negative < 0;
  await forEachMachine(training, gram, { ...options, shared }, async (machine, pool, i) => {
    const sample = withHint(sampleOf(training, machine, rows), options.warmStart?.fits[i]);
    fits.push(await fit(pool, formulation, sample, pieceOf(options, i, sides.length)));
    if (options.maxIterations === undefined) demandConvergence(fits[i]);
  });
  return {
    type: formulation.type,
    kernel,
    classes,
    precedence,
    ...gatherMachines(training, fits),
    ...(scaler && { scaler }),
    fits,
  };
}
