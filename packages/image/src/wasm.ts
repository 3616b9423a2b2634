import { defineModule, type Workspace } from "@svmface/simd";
import inlined, { type Exports } from "../wasm/image.js";

/** What a module exports when it links assembly/features.ts. */
export type ImageExports = Omit<Exports, "blur">;

export type ImageWorkspace = Workspace<ImageExports>;

export const simd = /* @__PURE__ */ defineModule<Exports>(inlined);

/** Supplies the compiled `image.wasm`, for runtimes that refuse to compile bytes. */
export const useWasm = (compiled: object): void => simd.use(compiled);
