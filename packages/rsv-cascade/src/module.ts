import { defineModule } from "@svmface/simd";
import inlined from "../wasm/rsv-cascade.js";
import type { CascadeExports } from "./pack.js";

type Routine = (...addressesAndSizes: number[]) => void;

export type Exports = CascadeExports &
  Record<"multiplyAdd" | "gather" | "activate" | "propagate" | "adamStep", Routine>;

export const simd = /* @__PURE__ */ defineModule<Exports>(inlined);

/** Supplies the compiled `rsv-cascade.wasm`, for runtimes that refuse to compile bytes. */
export const useWasm = (compiled: object): void => simd.use(compiled);
