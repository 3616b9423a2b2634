import type { Space } from "./wasm.js";

/** Kernel rows by example, as float32 in a workspace. When it is full, the row unused for longest gives way. */
export class RowCache {
  /** The bytes that it takes. */
  readonly size: number;
  /** The most rows that it holds. */
  readonly capacity: number;
  private readonly address: number;
  private readonly rowBytes: number;
  private readonly slots: Int32Array;
  private readonly owners: Int32Array;
  private readonly lastUse: Float64Array;
  private clock = 0;
  private filled = 0;

  /** Takes at most `budget` bytes, but has room for the two rows of a step in any case. */
  constructor(space: Space, examples: number, length: number, budget: number) {
    this.rowBytes = length * 4;
    const capacity = Math.max(2, Math.min(length, Math.floor(budget / this.rowBytes)));
    this.capacity = capacity;
    this.size = capacity * this.rowBytes;
    this.address = space.allocate(this.size);
    this.slots = new Int32Array(examples).fill(-1);
    this.owners = new Int32Array(capacity);
    this.lastUse = new Float64Array(capacity);
  }

  /** How many more rows fit before one has to give way. */
  get room(): number {
    return this.capacity - this.filled;
  }

  has(example: number): boolean {
    return this.slots[example] >= 0;
  }

  /** The address of the example's row, or 0. */
  find(example: number): number {
    const slot = this.slots[example];
    if (slot < 0) return 0;
    this.lastUse[slot] = ++this.clock;
    return this.address + slot * this.rowBytes;
  }

  /** The address at which to write the example's row. */
  claim(example: number): number {
    let slot = 0;
    if (this.room > 0) slot = this.filled++;
    else {
      for (let i = 1; i < this.filled; i++) if (this.lastUse[i] < this.lastUse[slot]) slot = i;
      this.slots[this.owners[slot]] = -1;
    }
    this.owners[slot] = example;
    this.slots[example] = slot;
    return this.find(example);
  }
}
