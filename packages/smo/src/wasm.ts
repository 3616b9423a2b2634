import { defineModule, type Workspace } from "@svmface/simd";
import inlined, { type Exports } from "../wasm/smo.js";

export type Space = Workspace<Exports>;

export const simd = /* @__PURE__ */ defineModule<Exports>(inlined);

/**
 * Supplies `@svmface/smo/smo.wasm` as a compiled `WebAssembly.Module`, for runtimes that refuse to compile bytes.
 * `@svmface/kernel` has a module of its own.
 */
export function useWasm(compiled: object): void {
  simd.use(compiled);
}
