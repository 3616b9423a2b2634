import { checkOptions } from "@svmface/checks";
import { decodeModel, decodePartModel, encodeModel, type Model } from "@svmface/detector";
import type { AnyModel } from "@svmface/detector/internal";
import { readAs } from "./files.js";
import { checkOutputs, isModel, type OutputOptions } from "./outputs.js";
import { writeFileSafely } from "./write-file.js";

/** @throws Error of one sentence if the file is missing, or is not a whole detector model. */
export const readModel = (path: string): Promise<Model> => readAs(path, decodeModel);

/** As `readModel`, but takes a part model too. */
export const readAnyModel = (path: string): Promise<AnyModel> =>
  readAs<AnyModel>(path, (bytes) =>
    (isModel(bytes.toString("latin1", 0, 64), "part detector") ? decodePartModel : decodeModel)(bytes),
  );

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
