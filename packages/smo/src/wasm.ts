import { defineModule, type Workspace } from "@svmface/simd";
import base64 from "../wasm/smo.js";

/** See assembly/smo.ts. */
interface Exports {
  advance(
    gradients: number,
    offsets: number,
    riseBarriers: number,
    fallBarriers: number,
    start: number,
    end: number,
    rising: number,
    falling: number,
    step: number,
    origin: number,
  ): number;
  lastGap(): number;
  choosePartner(
    offsets: number,
    fallBarriers: number,
    diagonal: number,
    start: number,
    end: number,
    riser: number,
    row: number,
  ): number;
  furthest(
    offsets: number,
    riseBarriers: number,
    fallBarriers: number,
    skips: number,
    start: number,
    end: number,
    level: number,
  ): number;
  addRow(sums: number, row: number, count: number, weight: number): void;
  gather(out: number, row: number, positions: number, count: number): void;
}

export type Space = Workspace<Exports>;

export const simd = /* @__PURE__ */ defineModule<Exports>(base64);

/**
 * Supplies `@svmface/smo/smo.wasm` as a compiled `WebAssembly.Module`, for runtimes that refuse to compile bytes.
 * `@svmface/kernel` has a module of its own.
 */
export function useWasm(compiled: object): void {
  simd.use(compiled);
}
