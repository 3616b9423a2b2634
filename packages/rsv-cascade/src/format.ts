import { decodeChecked, encodeChecked } from "@svmface/kernel/container";
import type { Cascade } from "./cascade.js";
import { findCascadeProblem } from "./check.js";

const FORMAT = { kind: "cascade", version: 1, findProblem: findCascadeProblem };

/**
 * Saves a cascade, without loss.
 * @example
 * const copy = decodeCascade(encodeCascade(cascade));
 * @throws RangeError if the cascade is not valid.
 */
export const encodeCascade = (cascade: Cascade): Uint8Array => encodeChecked(FORMAT, cascade);

/** @throws Error of one sentence if the bytes are not a whole cascade. */
export function decodeCascade(bytes: Uint8Array | ArrayBuffer): Cascade {
  return decodeChecked(FORMAT, bytes);
}
