import { basename } from "node:path";
import { rowOf } from "@svmface/kernel";
import { checkOutputs, writeFileSafely } from "@svmface/node";
import { readAs } from "@svmface/node/internal";
import {
  calibrate,
  crossValidate,
  decodeSvm,
  encodeSvm,
  formatLibsvmModel,
  type Label,
  parseLibsvmData,
  parseLibsvmModel,
  predict,
  predictProbabilities,
  type SparseOptions,
  type SvmModel,
  trainSvm,
} from "@svmface/smo";
import { type CsvOptions, parseCsvData } from "@svmface/smo/csv";
import { choose, parseSvmArguments, SVM_USAGE, toSvmOptions } from "./svm-arguments.js";
import {
  brief,
  describePredictions,
  describeTraining,
  describeValidation,
  isRegression,
} from "./svm-reports.js";

const isTable = (path: string) => /\.[ct]sv$/i.test(path);
const isOwnFormat = (path: string) => /\.smo$/i.test(path);
const readText = (path: string) => readAs(path, (bytes) => bytes.toString());

/** LIBSVM takes indices as they come, so its files may count from 0. */
const firstIndexIn = (...texts: string[]) => (texts.some((text) => /^[^#\r\n]*[ \t]0:/m.test(text)) ? 0 : 1);

/** Reads the examples, whose indices must fit those of the model's text if there is one, and their columns its names. */
function readData(path: string, modelPath: string, options: CsvOptions, modelText = "") {
  return readAs(path, (bytes) => {
    const text = bytes.toString();
    const firstIndex: 0 | 1 = isTable(path) || isOwnFormat(modelPath) ? 1 : firstIndexIn(text, modelText);
    const table = isTable(path) ? parseCsvData(text, options) : undefined;
    const data = table ?? parseLibsvmData(text, { firstIndex });
    if (data.labels.length === 0) throw new Error("it holds no examples");
    return {
      vectors: data.vectors,
      labels: data.labels as Label[],
      firstIndex,
      featureNames: table?.featureNames,
    };
  });
}

const print = (lines: readonly string[]) => console.log(lines.join("\n"));

async function train(words: readonly string[]): Promise<void> {
  const args = parseSvmArguments(words, /^-([stdgrcnpmehbv]|w[+-]?\d+)$/);
  if (args.files.length < 1 || args.files.length > 2)
    throw new Error("Expected svmface svm train [options] DATA [MODEL].");
  const [dataPath, modelPath = `${basename(dataPath)}.model`] = args.files;
  const calibrated = choose(args, "b", [false, true], 0);
  const data = await readData(dataPath, modelPath, args);
  const { labels, firstIndex, featureNames } = data;
  const options = toSvmOptions(args, labels.length, data.vectors.shape[1] - 1 + firstIndex);
  const { type } = options;
  const validate = (folds: number) =>
    crossValidate(data, { ...options, folds: Math.min(folds, labels.length) });
  const warnUnless = (converged: boolean) => {
    if (!converged)
      console.error("Warning: the solver stopped before it converged; scale the data or lower -c.");
  };

  if (args.numbers.v !== undefined) {
    const { predictions, converged } = await validate(args.numbers.v);
    warnUnless(converged);
    return print(describeValidation(type, predictions, labels));
  }
  await checkOutputs([modelPath], { kind: "SVM", inputs: [dataPath] });
  const classifier = type !== "one-class" && !isRegression(type);
  if (calibrated && !classifier) throw new Error("The option -b 1 is only for classifiers.");
  const odd = labels.find((label) => label !== (Number(label) | 0));
  if (classifier && odd !== undefined && !isOwnFormat(modelPath)) {
    throw new Error(
      `A LIBSVM model cannot hold the class ${JSON.stringify(odd)}: end the model's name in .smo, or use -s 3 to predict values.`,
    );
  }
  const trained = { ...(await trainSvm(data, options)), ...(featureNames && { featureNames }) };
  const model = calibrated ? calibrate(trained, await validate(5)) : trained;
  await writeFileSafely(
    modelPath,
    isOwnFormat(modelPath) ? encodeSvm(model) : formatLibsvmModel(model, { firstIndex }),
  );
  if (!args.quiet) print(describeTraining(model));
  warnUnless(model.fits.every((fit) => fit.converged));
}

async function runModel(words: readonly string[]): Promise<void> {
  const args = parseSvmArguments(words, /^-b$/);
  if (args.files.length !== 3) throw new Error("Expected svmface svm predict [options] DATA MODEL OUTPUT.");
  const [dataPath, modelPath, outputPath] = args.files;
  const calibrated = choose(args, "b", [false, true], 0);
  const modelText = isOwnFormat(modelPath) ? "" : await readText(modelPath);
  const readModel = (options: SparseOptions) =>
    readAs<SvmModel>(modelPath, (bytes) =>
      isOwnFormat(modelPath) ? decodeSvm(bytes) : parseLibsvmModel(bytes, options),
    );
  // A table needs the model's names, and then a LIBSVM model needs the table's width.
  const featureNames = isTable(dataPath) ? (await readModel({})).featureNames : undefined;
  const { vectors, labels, firstIndex } = await readData(
    dataPath,
    modelPath,
    { ...args, featureNames },
    modelText,
  );
  const saved = await readModel({ firstIndex, columns: isTable(dataPath) ? vectors.shape[1] : undefined });
  if (calibrated && !saved.calibration)
    throw new Error(`${modelPath} has no probabilities: train it with -b 1.`);

  await checkOutputs([outputPath], {
    kind: "list of predictions",
    inputs: [dataPath, modelPath],
    classes: saved.classes,
  });
  const model = calibrated ? saved : { ...saved, calibration: undefined };
  const predictions = predict(model, vectors);
  let lines = predictions.map(String);
  if (calibrated) {
    const { classes, precedence } = model;
    const probabilities = predictProbabilities(model, vectors);
    const rows = lines.map((label, row) => [
      label,
      ...precedence.map((position) => brief(rowOf(probabilities, row)[position])),
    ]);
    lines = [["labels", ...precedence.map((position) => classes[position])], ...rows].map((row) =>
      row.join(" "),
    );
  }
  await writeFileSafely(outputPath, `${lines.join("\n")}\n`);
  if (!args.quiet) print(describePredictions(model.type, predictions, labels));
}

/**
 * Runs `svmface svm`, given the words after it.
 * @throws Error with a message of one sentence.
 */
export async function runSvm(args: string[]): Promise<void> {
  const [command, ...words] = args;
  if (args.includes("--help") || command === "-h") return print([SVM_USAGE]);
  if (command === "train") return train(words);
  if (command === "predict") return runModel(words);
  throw new Error('Expected "svm train" or "svm predict": see svmface svm --help.');
}
