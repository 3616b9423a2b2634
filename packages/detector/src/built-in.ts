// What the packages that ship a model share.
import { createDetector, type Detector } from "./detector.js";
import { decodeModel } from "./format.js";
import type { Model } from "./model.js";

/**
 * The bytes of an inlined model. Each is one character, shifted so that the small ones, which are most, are printable.
 * Unlike base 64, that lets gzip see how few values there are.
 */
export function bytesOf(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i) - 40;
  return bytes;
}

/** An inlined model and its detector. Each is made on first use. */
export function defineBuiltIn(inlined: string): { model(): Model } & Detector {
  let decoded: Model | undefined;
  let detector: Detector | undefined;
  function model(): Model {
    decoded ??= decodeModel(bytesOf(inlined));
    return decoded;
  }
  return {
    model,
    detect(image, options) {
      detector ??= createDetector(model());
      return detector.detect(image, options);
    },
  };
}
