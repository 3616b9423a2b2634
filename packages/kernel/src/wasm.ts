import { defineModule, type Workspace } from "@svmface/simd";
import inlined, { type Exports } from "../wasm/kernel.js";

/** The size of a value in bytes, which tells bytes, float32 and float64 apart. */
export type Format = 1 | 4 | 8;

export type Space = Workspace<Exports>;

export const simd = /* @__PURE__ */ defineModule<Exports>(inlined);

/** Supplies `@svmface/kernel/kernel.wasm` as a compiled `WebAssembly.Module`, for runtimes that refuse to compile bytes. */
export function useWasm(compiled: object): void {
  simd.use(compiled);
}

/** `length` floats at `address`, valid until the next allocation. */
export function viewFloats(
  space: Space,
  format: Format,
  address: number,
  length: number,
): Float32Array | Float64Array {
  return format === 8 ? space.view(Float64Array, address, length) : space.view(Float32Array, address, length);
}
