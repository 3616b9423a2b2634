import { defineModule } from "@svmface/simd";
import inlined, { type Exports } from "../wasm/rsv-cascade.js";

export type { Exports };

export const simd = /* @__PURE__ */ defineModule<Exports>(inlined);

/** Supplies the compiled `rsv-cascade.wasm`, for runtimes that refuse to compile bytes. */
export const useWasm = (compiled: object): void => simd.use(compiled);
