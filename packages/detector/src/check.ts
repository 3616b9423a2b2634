// Models come from files and from users' code, so each is checked before it is run.
import { describe } from "@svmface/checks";
import type { CheckedFormat } from "@svmface/kernel/container";
import type { Model } from "./model.js";

/** A kind of model: its file format, and the function that reads such a file. */
export interface ModelKind<Value> extends CheckedFormat<Value> {
  readonly decoder: string;
}

/** JSON turns a Float32Array into an object with the keys "0", "1" and so on. */
function wentThroughJson(model: Partial<Pick<Model, "scan"> & Pick<Model["scan"], "cascade">>): boolean {
  const vectors: unknown = (model.scan ?? model).cascade?.banks?.[0]?.vectors;
  return Object(vectors).constructor === Object && 0 in Object(vectors);
}

/** @throws TypeError if the value is no model of that kind, or RangeError naming the field that it cannot be run with. */
export function checkModel<Value extends object>(
  model: Value,
  { kind, decoder, findProblem }: ModelKind<Value>,
): void {
  if (typeof model !== "object" || model === null) {
    throw new TypeError(
      `The model is ${describe(model).slice(0, 80)}, but must be a ${kind} model, as ${decoder} gives.`,
    );
  }
  if (model instanceof Promise) throw new TypeError("The model is a promise: await it first.");
  if (ArrayBuffer.isView(model) || model instanceof ArrayBuffer) {
    throw new TypeError(`The model is still bytes: ${decoder} makes a ${kind} model of them.`);
  }
  if (wentThroughJson(model)) {
    throw new TypeError(
      `The model went through JSON, which loses its typed arrays: save it with ${decoder.replace("de", "en")}, and read it with ${decoder}.`,
    );
  }
  const problem = findProblem(model);
  if (problem) throw new RangeError(`This is no ${kind} model that can be run: ${problem}.`);
}
