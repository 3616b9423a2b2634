import type { Space } from "./wasm.js";

/** Kernel rows by example, as float32 in a workspace: see assembly/cache.ts. */
export class RowCache {
  /** The bytes that it takes. */
  readonly size: number;
  /** The most rows that it holds. */
  readonly capacity: number;
  readonly address: number;

  /** Takes at most `budget` bytes, but has room for the two rows of a step in any case. */
  constructor(
    private readonly space: Space,
    examples: number,
    length: number,
    budget: number,
  ) {
    const rowBytes = length * 4;
    const capacity = Math.max(2, Math.min(length, Math.floor(budget / rowBytes)));
    this.capacity = capacity;
    this.size = capacity * rowBytes;
    const [slots, owners, lastUse] = [examples * 4, capacity * 4, capacity * 8].map((size) =>
      space.zeros(size),
    );
    const rows = space.allocate(this.size);
    this.address = space.zeros(64);
    space.write(this.address, Int32Array.of(rows, rowBytes, capacity, slots, owners, lastUse));
  }

  /** How many more rows fit before one has to give way. */
  get room(): number {
    return this.capacity - this.space.wasm.rowsHeld(this.address);
  }

  has(example: number): boolean {
    return this.space.wasm.hasRow(this.address, example) !== 0;
  }

  /** The address of the example's row, or 0. */
  find(example: number): number {
    return this.space.wasm.findRow(this.address, example);
  }

  /** The address at which to write the example's row. */
  claim(example: number): number {
    return this.space.wasm.claimRow(this.address, example);
  }
}
