import type { Gram, GramRows } from "@svmface/kernel";
import { roundUp } from "@svmface/simd";
import { RowCache } from "./cache.js";
import type { Space } from "./wasm.js";

/** Rows that are worth computing together, and few enough to pause between. */
const BATCH = 32;

/** Joins lists, each padded for SIMD to a multiple of 4 by repeating its first item. */
export function joinPadded(lists: readonly ArrayLike<number>[]): Int32Array {
  const joined = new Int32Array(lists.reduce((sum, { length }) => sum + roundUp(length, 4), 0));
  let start = 0;
  for (const list of lists) {
    joined.fill(list[0], start).set(list, start);
    start += roundUp(list.length, 4);
  }
  return joined;
}

/**
 * Cached kernel rows of any example, against a list of examples: its columns. All descend from a pool, whose columns
 * include theirs. They copy from the pool's rows, and add to them while it has room, so that folds, classes and shrunk
 * problems compute no value twice.
 */
export class KernelRows {
  private readonly cache: RowCache;
  private readonly pool: KernelRows;
  /** In a pool, the column of each example. */
  private columnOf = new Int32Array(0);
  /** The address of each column's place in the pool. */
  private readonly places: number;
  private compute: GramRows | undefined;

  /** @param budget Bytes for this cache and those that descend from it. */
  private constructor(
    readonly space: Space,
    readonly gram: Gram,
    private readonly columns: Int32Array,
    private readonly budget: number,
    pool?: KernelRows,
  ) {
    this.pool = pool ?? this;
    this.cache = new RowCache(space, gram.diagonal.length, columns.length, budget / 2);
    this.places = pool ? space.put(columns.map((example) => pool.columnOf[example])) : 0;
  }

  /** @param cacheSize In MiB, for the pool and its descendants together. */
  static pool(space: Space, gram: Gram, examples: Int32Array, cacheSize = 512): KernelRows {
    const pool = new KernelRows(space, gram, joinPadded([examples]), cacheSize * 2 ** 20);
    pool.columnOf = new Int32Array(gram.diagonal.length);
    for (let i = 0; i < examples.length; i++) pool.columnOf[examples[i]] = i;
    // Others prepare their columns on first need. A pool's need may come inside a shorter scope than its own.
    pool.compute = gram.columns(pool.columns);
    return pool;
  }

  /** Runs `work`, then frees what it allocated. */
  async scoped<Result>(work: () => Promise<Result>): Promise<Result> {
    const top = this.space.top;
    const result = await this.gram.scoped(work);
    this.space.top = top;
    return result;
  }

  /** The rows against other columns, of which there is a multiple of 4. They last until the enclosing scope ends. */
  against(columns: Int32Array, budget = this.budget - this.cache.size): KernelRows {
    const { pool } = this;
    if (columns.length === pool.columns.length && columns.every((example, i) => example === pool.columns[i]))
      return pool;
    return new KernelRows(this.space, this.gram, columns, budget, pool);
  }

  /** The address of the example's row. It outlasts one more call. */
  row(example: number): number {
    const cached = this.cache.find(example);
    if (cached) return cached;
    const address = this.cache.claim(example);
    this.fill([example], () => address);
    return address;
  }

  /** Σ weight · k(example, column) over `terms`, for each of `columns`. It awaits `pause` between batches. */
  async sum(
    terms: ReadonlyMap<number, number>,
    columns: Int32Array,
    pause: () => Promise<void>,
  ): Promise<Float64Array> {
    if (terms.size === 0 || columns.length === 0) return new Float64Array(columns.length);
    return this.scoped(async () => {
      const { space } = this;
      const rows = new KernelRows(space, this.gram, joinPadded([columns]), 0, this.pool);
      const { length } = rows.columns;
      const sums = space.zeros(length * 8);
      const scratch = space.allocate(length * 4);
      const [examples, weights] = [[...terms.keys()], [...terms.values()]];
      for (let first = 0; first < examples.length; first += BATCH) {
        const add = (i: number) => space.wasm.addRow(sums, scratch, length, weights[first + i]);
        rows.fill(examples.slice(first, first + BATCH), () => scratch, add);
        await pause();
      }
      return space.view(Float64Array, sums, columns.length).slice();
    });
  }

  /** Writes the row of each of these distinct examples where `place` says, then calls `use` with its position. */
  private fill(
    examples: readonly number[],
    place: (example: number) => number,
    use?: (i: number) => void,
  ): void {
    const { space, pool } = this;
    const { length } = this.columns;
    if (pool !== this && pool.cache.room > 0) {
      const absent = examples.filter((example) => !pool.cache.find(example)).slice(0, pool.cache.room);
      pool.fill(absent, (example) => pool.cache.claim(example));
    }
    const missing: number[] = [];
    examples.forEach((example, i) => {
      const shared = pool !== this && pool.cache.find(example);
      if (shared) {
        space.wasm.gather(place(example), shared, this.places, length);
        use?.(i);
      } else missing.push(i);
    });
    if (missing.length === 0) return;
    this.compute ??= this.gram.columns(this.columns);
    this.compute(new Int32Array(missing.map((i) => examples[i])), (values, k) => {
      space.view(Float32Array, place(examples[missing[k]]), length).set(values);
      use?.(missing[k]);
    });
  }
}
