import { damaged, decodeContainer, encodeContainer } from "@svmface/kernel/container";
import type { Cascade } from "./cascade.js";
import { faultOfCascade } from "./check.js";

const FORMAT = { kind: "cascade", version: 1 };

/** Saves a cascade, without loss. */
export const encodeCascade = (cascade: Cascade): Uint8Array => encodeContainer(FORMAT, cascade);

/** @throws Error of one sentence if the bytes are not a whole cascade. */
export function decodeCascade(bytes: Uint8Array | ArrayBuffer): Cascade {
  const cascade = decodeContainer(FORMAT, bytes).value as Cascade;
  const fault = faultOfCascade(cascade);
  if (fault) throw damaged(fault);
  return cascade;
}
