import type { Gram, GramRows } from "@svmface/kernel";
import { RowCache } from "./cache.js";
import type { Space } from "./wasm.js";

/** Rows that are worth computing together, and few enough to pause between. */
const BATCH = 32;

/**
 * The kernel rows of any example against some of a problem's variables. Those of the whole problem are shared: a part
 * of the problem copies from them, and adds to them while they have room, so that no value is then computed twice.
 */
export class KernelRows {
  private readonly cache: RowCache;
  private readonly positionsAddress: number;
  private compute: GramRows | undefined;

  /**
   * @param examples The example of each variable.
   * @param budget Bytes for this cache and those of its parts.
   * @param positions Where each variable lies in `whole`.
   */
  constructor(
    private readonly space: Space,
    private readonly gram: Gram,
    private readonly examples: Int32Array,
    private readonly budget: number,
    private readonly whole?: KernelRows,
    private readonly positions?: Int32Array,
  ) {
    this.cache = new RowCache(space, gram.diagonal.length, examples.length, budget / 2);
    this.positionsAddress = positions ? space.put(positions) : 0;
    // A part prepares its columns on first need. The whole cannot wait, as that need may come in a part's scope.
    if (!whole) this.compute = gram.columns(examples);
  }

  /** The rows against the given variables only. */
  part(variables: Int32Array): KernelRows {
    const { space, gram, examples, positions } = this;
    const picked = variables.map((variable) => examples[variable]);
    const inWhole = positions ? variables.map((variable) => positions[variable]) : variables;
    return new KernelRows(space, gram, picked, this.budget - this.cache.size, this.whole ?? this, inWhole);
  }

  /** The address of the example's row. It outlasts one more call. */
  row(example: number): number {
    const cached = this.cache.find(example);
    if (cached) return cached;
    const address = this.cache.claim(example);
    this.fill([example], () => address);
    return address;
  }

  /** Σ weights[i] · row of examples[i], for each variable. It awaits `pause` between batches. */
  async sum(
    examples: readonly number[],
    weights: readonly number[],
    pause: () => Promise<void>,
  ): Promise<Float64Array> {
    const { space, cache } = this;
    const { length } = this.examples;
    const sums = space.zeros(length * 8);
    const scratch = space.allocate(length * 4);
    for (let first = 0; first < examples.length; first += BATCH) {
      const batch = examples.slice(first, first + BATCH);
      this.fill(
        batch,
        (example) => (!this.whole && cache.room > 0 ? cache.claim(example) : scratch),
        (address, i) => space.wasm.addRow(sums, address, length, weights[first + i]),
      );
      await pause();
    }
    return space.view(Float64Array, sums, length).slice();
  }

  /** Writes the row of each of these distinct examples where `place` says, then calls `use`. */
  private fill(
    examples: readonly number[],
    place: (example: number) => number,
    use?: (address: number, i: number) => void,
  ): void {
    const { space, whole } = this;
    const { length } = this.examples;
    if (whole) {
      const absent = examples.filter((example) => !whole.cache.find(example)).slice(0, whole.cache.room);
      whole.fill(absent, (example) => whole.cache.claim(example));
    }
    const missing: number[] = [];
    examples.forEach((example, i) => {
      const shared = whole?.cache.find(example);
      if (shared) {
        const address = place(example);
        space.wasm.gather(address, shared, this.positionsAddress, length);
        use?.(address, i);
      } else missing.push(i);
    });
    if (missing.length === 0) return;
    this.compute ??= this.gram.columns(this.examples);
    this.compute(
      Int32Array.from(missing, (i) => examples[i]),
      (values, k) => {
        const address = place(examples[missing[k]]);
        space.view(Float32Array, address, length).set(values);
        use?.(address, missing[k]);
      },
    );
  }
}
