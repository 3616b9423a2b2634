import { defineModule, type Workspace } from "@svmface/simd";
import inlined, { type Exports } from "../wasm/layers.js";

export type LayerWorkspace = Workspace<Exports>;

export const simd = /* @__PURE__ */ defineModule<Exports>(inlined);

/** Supplies the compiled `layers.wasm`, for runtimes that refuse to compile bytes. */
export const useWasm = (compiled: object): void => simd.use(compiled);
