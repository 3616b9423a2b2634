import { basename } from "node:path";
import { checkOutputs } from "@svmface/node/io";
import { type CrossValidation, calibrate, type SvmModel } from "@svmface/smo";
import {
  amendModel,
  firstFailure,
  fitMachines,
  PARAMETERS,
  prepareTraining,
  toModel,
  validateTraining,
} from "@svmface/smo/internal";
import { print, warn } from "../terminal.js";
import { SvmArguments } from "./arguments.js";
import { isOwnName, writeModel } from "./models.js";
import { FLAGS, NUMERIC_FLAGS, type Problem, readProblem, TEXTUAL_FLAGS } from "./problem.js";
import { describeErrorScale, describeTraining, describeValidation, isRegression } from "./reports.js";
import { costOfComparing, withThreads } from "./threads.js";

/** For probabilities. */
const FOLDS = 5;

/** As in LIBSVM, a parameter that is not used may have any value. */
function parametersOf(args: SvmArguments, { data, options, hasGamma }: Problem) {
  const given = Object.entries(FLAGS).map(([name, flag]) => [name, args.number(flag)] as const);
  const used: readonly string[] = PARAMETERS[options.type];
  const features = data.vectors.shape[1] - 1 + data.firstIndex;
  return {
    ...Object.fromEntries(given.filter(([name]) => used.includes(name))),
    ...(hasGamma && { gamma: args.number("-g") || 1 / Math.max(1, features) }),
  };
}

/** LIBSVM's estimate: the mean size of the held-out errors, without those that pass five deviations. */
function errorScaleOf({ predictions, labels }: CrossValidation): number {
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
  const errors = predictions.map((value, row) => Math.abs(Number(value) - Number(labels[row])));
  const limit = 5 * Math.SQRT2 * mean(errors);
  return mean(errors.filter((error) => error <= limit));
}

const warnUnless = (converged: boolean) => {
  if (!converged) warn("the solver stopped before it converged: scale the data or lower -c.");
};

export async function train(words: readonly string[]): Promise<void> {
  const args = new SvmArguments(words, "train DATA [MODEL]", `-b|${NUMERIC_FLAGS}`, TEXTUAL_FLAGS);
  const [dataPath, modelPath = `${basename(dataPath)}.model`] = args.files;
  const [probabilities, folds] = [args.numbered("-b", [false, true], 0), args.number("-v")];
  const inputs = [dataPath, ...(args.flags.get("--range") ?? [])];
  if (folds === undefined)
    await checkOutputs([modelPath], { kind: "SVM", inputs, force: args.has("--force") });

  const problem = await readProblem(dataPath, args);
  const { data, bytes } = problem;
  const options = { ...problem.options, ...parametersOf(args, problem) };
  const { type } = options;
  const fraction = data.labels.find((label) => typeof label === "number" && !Number.isInteger(label));
  if (type.endsWith("svc") && fraction !== undefined && folds === undefined && !isOwnName(modelPath))
    throw new Error(
      `The label ${fraction} is no whole number: use -s 3 to predict values, or end the model's name in .smo to keep it as a class.`,
    );
  if (probabilities && type === "one-class")
    throw new Error("A one-class SVM gives no probabilities, so it takes no -b 1.");
  const training = prepareTraining(data, options, 1);
  if (training.classCount === 1)
    warn("all examples have the same label, which the model will always predict.");

  const [rows] = data.vectors.shape;
  const cost = costOfComparing(
    training.vectors,
    options.kernel === "linear" ? 100 * training.classCount + 100 : rows,
  );
  const validate = (count: number, keepDecisions: boolean) =>
    withThreads(args, { cost: cost * count, bytes }, (executor) =>
      validateTraining(training, { ...options, executor, folds: Math.min(count, rows) }, keepDecisions),
    );
  if (folds !== undefined) {
    const { predictions, converged } = await validate(folds, false);
    warnUnless(converged);
    return print(describeValidation(type, predictions, data.labels));
  }

  const fits = await withThreads(args, { cost: training.classCount > 2 ? cost : 0, bytes }, (executor) =>
    fitMachines(training, { ...options, executor }),
  );
  let model: SvmModel = toModel(training, fits);
  if (data.firstIndex === 0) model = amendModel(model, { firstIndex: 0 });
  if (probabilities) {
    const heldOut = await validate(FOLDS, true);
    model = isRegression(type)
      ? amendModel(model, { errorScale: errorScaleOf(heldOut) })
      : calibrate(model, heldOut);
  }
  await writeModel(modelPath, model);
  if (!args.has("-q")) print([...describeTraining(training, fits), ...describeErrorScale(model, " ")]);
  warnUnless(!firstFailure(fits));
}
