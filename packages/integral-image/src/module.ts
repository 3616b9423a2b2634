import { defineModule } from "@svmface/simd";
import inlined, { type Exports } from "../wasm/integral-image.js";

export const simd = /* @__PURE__ */ defineModule<Exports>(inlined);

/** Supplies the compiled `integral-image.wasm`, for runtimes that refuse to compile bytes. */
export const useWasm = (compiled: object): void => simd.use(compiled);
