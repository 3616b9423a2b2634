import { rowOf } from "@svmface/kernel";
import { checkOutputs, writeFileSafely } from "@svmface/node/io";
import {
  type Label,
  predict as predictHere,
  predictOn,
  predictProbabilities,
  type SvmModel,
} from "@svmface/smo";
import { amendModel } from "@svmface/smo/internal";
import { note, print } from "../terminal.js";
import { SvmArguments, TABLE_FLAGS } from "./arguments.js";
import type { Data } from "./data.js";
import { readModelAndData } from "./models.js";
import { readRange } from "./problem.js";
import { brief, describeErrorScale, describePredictions } from "./reports.js";
import { costOfComparing, withThreads } from "./threads.js";

interface Results {
  readonly predictions: Label[];
  readonly lines: string[];
}

/** LIBSVM lists the classes in their order of precedence. */
function withProbabilities(model: SvmModel, { vectors }: Data): Results {
  const probabilities = predictProbabilities(model, vectors);
  const classes = model.precedence.map((position) => model.classes[position]);
  const rows = Array.from({ length: vectors.shape[0] }, (_, row) =>
    model.precedence.map((position) => rowOf(probabilities, row)[position]),
  );
  const predictions = rows.map((chances) => classes[chances.indexOf(Math.max(...chances))]);
  const lines = [
    ["labels", ...classes],
    ...rows.map((chances, row) => [predictions[row], ...chances.map(brief)]),
  ];
  return { predictions, lines: lines.map((words) => words.join(" ")) };
}

async function withLabels(model: SvmModel, { vectors }: Data, args: SvmArguments): Promise<Results> {
  // A comparison costs less here than in training, as rows are taken in blocks.
  const size = { cost: costOfComparing(vectors, model.vectors.shape[0]) / 2, bytes: 2 ** 28 };
  const predictions = await withThreads(args, size, async (executor) =>
    executor ? predictOn(model, vectors, { executor }) : predictHere(model, vectors),
  );
  return { predictions, lines: predictions.map(String) };
}

export async function predict(words: readonly string[]): Promise<void> {
  const args = new SvmArguments(words, "predict DATA MODEL OUTPUT", "-b|--jobs", `--range|${TABLE_FLAGS}`);
  const [dataPath, modelPath, outputPath] = args.files;
  const probabilities = args.numbered("-b", [false, true], 0);
  const { model: saved, data } = await readModelAndData(modelPath, dataPath, args);
  if (probabilities && !saved.calibration && saved.errorScale === undefined)
    throw new Error(`${modelPath} has no probabilities: train it with -b 1.`);
  const range = await readRange(args, data, saved.vectors.shape[1]);
  if (range && saved.scaler) throw new Error(`${modelPath} scales its rows itself, so it takes no --range.`);
  await checkOutputs([outputPath], {
    kind: "list of predictions",
    inputs: [dataPath, modelPath, ...(args.flags.get("--range") ?? [])],
    classes: saved.classes,
    force: args.has("--force"),
  });

  const model = amendModel(saved, {
    scaler: range ?? saved.scaler,
    calibration: probabilities ? saved.calibration : undefined,
  });
  const { predictions, lines } = model.calibration
    ? withProbabilities(model, data)
    : await withLabels(model, data, args);
  await writeFileSafely(outputPath, `${lines.join("\n")}\n`);
  if (args.has("-q")) return;
  if (data.labels.length === 0)
    return note(`Predicted ${predictions.length} rows, which have no labels to compare with.`);
  print([
    ...(probabilities ? describeErrorScale(model, "") : []),
    ...describePredictions(model.type, predictions, data.labels),
  ]);
}
