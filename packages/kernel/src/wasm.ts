import { defineModule, type Workspace } from "@svmface/simd";
import base64 from "../wasm/kernel.js";

/** The size of a value in bytes, which tells bytes, float32 and float64 apart. */
export type Format = 1 | 4 | 8;

/** See assembly/kernel.ts. */
interface Exports {
  encodeRow(
    format: Format,
    cells: number,
    row: number,
    columns: number,
    count: number,
    centre: number,
  ): number;
  interleaveRow(format: Format, panels: number, index: number, cells: number, steps: number): void;
  listNonzero(format: Format, list: number, cells: number, steps: number): number;
  dotsOfOne(format: Format, out: number, panels: number, count: number, steps: number, list: number): void;
  dotsOfFour(format: Format, out: number, panels: number, count: number, steps: number, cells: number): void;
  distances(
    format: Format,
    outFormat: Format,
    out: number,
    count: number,
    dots: number,
    term: number,
    norms: number,
    norm: number,
  ): void;
  gaussian(format: Format, out: number, values: number, count: number, gamma: number, add: boolean): void;
  polynomial(values: number, count: number, scale: number, offset: number, degree: number): void;
  sigmoid(values: number, count: number, scale: number, offset: number): void;
  scatter(sums: number, owners: number, values: number, start: number, end: number, factor: number): void;
  weightedSum(format: Format, values: number, offsets: number, weights: number, quads: number): number;
}

export type Space = Workspace<Exports>;

export const simd = /* @__PURE__ */ defineModule<Exports>(base64);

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
