import { checkOptions } from "@svmface/checks";
import { decodeModel, encodeModel, type Model } from "@svmface/detector";
import { readAs } from "./files.js";
import { checkOutputs, type OutputOptions } from "./outputs.js";
import { writeFileSafely } from "./write-file.js";

/** @throws Error of one sentence if the file is missing, or is not a whole detector model. */
export const readModel = (path: string): Promise<Model> => readAs(path, decodeModel);

/**
 * Saves a model whole or not at all.
 * @throws Error of one sentence if the file cannot be written; or, without `force`, if it is there and is no detector model.
 */
export async function writeModel(
  path: string,
  model: Model,
  options: Pick<OutputOptions, "force"> = {},
): Promise<void> {
  checkOptions(options, ["force"]);
  await checkOutputs([path], { kind: "detector", ...options });
  await writeFileSafely(path, encodeModel(model));
}
