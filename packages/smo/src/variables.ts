import type { Space } from "./wasm.js";

/** The variables of a problem: see solve.ts. */
export interface Variables {
  readonly examples: Int32Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly weights: Float64Array;
  readonly gradients: Float64Array;
}

/** Variables in SIMD memory, all 0 at first: see assembly/variables.ts. Each array is a view, valid until the next allocation. */
export class SimdVariables implements Variables {
  readonly address: number;
  private readonly arrays: number[];

  /** @param length A multiple of 4. @param split Where the second group starts, or else `length`. */
  constructor(
    protected readonly space: Space,
    readonly length: number,
    readonly split: number,
  ) {
    this.arrays = [4, 8, 8, 8, 8, 4, 4, 4, 4, 4].map((size) => space.zeros(length * size));
    this.address = space.put(Int32Array.of(length, split, ...this.arrays));
  }

  get examples(): Int32Array {
    return this.space.view(Int32Array, this.arrays[0], this.length);
  }

  get weights(): Float64Array {
    return this.space.view(Float64Array, this.arrays[1], this.length);
  }

  get lower(): Float64Array {
    return this.space.view(Float64Array, this.arrays[2], this.length);
  }

  get upper(): Float64Array {
    return this.space.view(Float64Array, this.arrays[3], this.length);
  }

  get gradients(): Float64Array {
    return this.space.view(Float64Array, this.arrays[4], this.length);
  }

  get diagonal(): Float32Array {
    return this.space.view(Float32Array, this.arrays[5], this.length);
  }
}

/** The largest violation of the KKT conditions, among the variables at `address`. */
export function gapOf({ wasm }: Space, address: number, split: number, length: number): number {
  const first = wasm.highestGradient(address, 0, split) - wasm.lowestGradient(address, 0, split);
  if (split === length) return Math.max(0, first);
  return Math.max(
    0,
    first,
    wasm.highestGradient(address, split, length) - wasm.lowestGradient(address, split, length),
  );
}
