import { checkOutputs } from "@svmface/node/io";
import { print } from "../terminal.js";
import { SvmArguments, TABLE_FLAGS } from "./arguments.js";
import { readModel, readModelAndData, writeModel } from "./models.js";
import { brief, isRegression } from "./reports.js";

export async function reduce(words: readonly string[]): Promise<void> {
  const args = new SvmArguments(words, "reduce MODEL OUT [DATA]", "--size", TABLE_FLAGS);
  const [modelPath, outPath, dataPath] = args.files;
  const inputs = dataPath ? [modelPath, dataPath] : [modelPath];
  await checkOutputs([outPath], { kind: "SVM", inputs, force: args.has("--force") });
  const { model, data } = dataPath
    ? await readModelAndData(modelPath, dataPath, args)
    : { model: await readModel(modelPath), data: undefined };

  const builders = await import("@svmface/rsv-cascade/build");
  const small = await builders.reduce(model, { size: args.number("--size"), data: data?.vectors });
  await writeModel(outPath, small);
  if (args.has("-q")) return;
  const { agreement } = small;
  const measure = isRegression(model.type) ? "of the variance in the predictions" : "of the predictions";
  print([
    `Total nSV = ${small.vectors.shape[0]}, from ${model.vectors.shape[0]}`,
    ...(agreement === undefined ? [] : [`Agreement = ${brief(100 * agreement)}% ${measure}`]),
  ]);
}
