import type { Gram, GramRows } from "@svmface/kernel/internal";
import { joinPadded, pick } from "./arrays.js";
import { RowCache } from "./cache.js";
import type { Space } from "./wasm.js";

/** In MiB. */
export const DEFAULT_CACHE_SIZE = 512;

/** Weights, each with an example of its own. */
export interface Terms {
  readonly examples: Int32Array;
  readonly weights: Float64Array;
}

/** Rows that are worth computing together, and few enough to pause between. */
const BATCH = 32;

/** Rows that are computed at once when one of them is needed. */
export const LOOKAHEAD = 4;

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
    this.places = pool ? space.put(pick(pool.columnOf, columns)) : 0;
  }

  /** @param cacheSize In MiB, for the pool and its descendants together. */
  static pool(space: Space, gram: Gram, examples: Int32Array, cacheSize = DEFAULT_CACHE_SIZE): KernelRows {
    const pool = new KernelRows(space, gram, joinPadded([examples]), cacheSize * 2 ** 20);
    pool.columnOf = new Int32Array(gram.diagonal.length);
    for (let i = 0; i < examples.length; i++) pool.columnOf[examples[i]] = i;
    // Others prepare their columns on first need. A pool's need may come inside a shorter scope than its own.
    pool.compute = gram.columns(pool.columns);
    return pool;
  }

  /** Runs `work`, then frees what it allocated. */
  scoped<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.space.scopedAsync(() => this.gram.scoped(work));
  }

  /** The rows against other columns, of which there is a multiple of 4. They last until the enclosing scope ends. */
  against(columns: Int32Array, budget = this.budget - this.cache.size): KernelRows {
    const { pool } = this;
    if (columns.length === pool.columns.length && columns.every((example, i) => example === pool.columns[i]))
      return pool;
    return new KernelRows(this.space, this.gram, columns, budget, pool);
  }

  /** Whether the example's row can be had without computing it. */
  has(example: number): boolean {
    return this.cache.has(example) || this.pool.cache.has(example);
  }

  /** For the solver's steps, which look up rows themselves. A row that they have found outlasts one more `load`. */
  get cacheAddress(): number {
    return this.cache.address;
  }

  /** Caches the example's row. If it has to be computed, those of `guess()` may be too. */
  load(example: number, guess: () => number[]): void {
    const ahead = this.gram.prefersBatches && this.cache.capacity > LOOKAHEAD && !this.has(example);
    const examples = ahead ? [...new Set([example, ...guess()])].slice(0, LOOKAHEAD) : [example];
    this.fill(examples, (each) => this.cache.claim(each));
  }

  /** Caches the rows of all these examples at once, and returns whether they fit. */
  hold(examples: Int32Array): boolean {
    if (examples.length > this.cache.capacity) return false;
    // Finding a row marks it as used, so that it does not give way to the others.
    const lacking = Array.from(examples).filter((example) => !this.cache.find(example));
    this.fill([...new Set(lacking)], (example) => this.cache.claim(example));
    return true;
  }

  /** Σ weight · k(example, column) over `terms`, for each of `columns`. It awaits `pause` between batches. */
  async sum(terms: Terms, columns: Int32Array, pause: () => Promise<void>): Promise<Float64Array> {
    if (terms.examples.length === 0 || columns.length === 0) return new Float64Array(columns.length);
    const { space, pool } = this;
    const [examples, weights] = [Array.from(terms.examples), terms.weights];
    // Adding whole rows of the pool is faster than picking more than a few of their columns.
    const whole =
      4 * columns.length > pool.columns.length && pool.lacking(examples).length <= pool.cache.room;
    return this.scoped(async () => {
      const rows = whole ? pool : new KernelRows(space, this.gram, joinPadded([columns]), 0, pool);
      const { length } = rows.columns;
      const address = space.zeros(length * 8);
      const scratch = space.allocate(length * 4);
      for (let first = 0; first < examples.length; first += BATCH) {
        const batch = examples.slice(first, first + BATCH);
        const add = (i: number) =>
          space.wasm.addRow(address, whole ? pool.cache.find(batch[i]) : scratch, length, weights[first + i]);
        if (whole) {
          pool.stock(batch);
          for (const i of batch.keys()) add(i);
        } else rows.fill(batch, () => scratch, add);
        await pause();
      }
      const sums = space.view(Float64Array, address, length);
      return whole ? pick(sums, pick(pool.columnOf, columns)) : sums.slice(0, columns.length);
    });
  }

  private lacking(examples: readonly number[]): number[] {
    return examples.filter((example) => !this.cache.has(example));
  }

  /** Caches the rows of these distinct examples, as far as there is room. */
  private stock(examples: readonly number[]): void {
    this.fill(this.lacking(examples).slice(0, this.cache.room), (example) => this.cache.claim(example));
  }

  /** Writes the row of each of these distinct examples where `place` says, then calls `use` with its position. */
  private fill(
    examples: readonly number[],
    place: (example: number) => number,
    use?: (i: number) => void,
  ): void {
    const { space, pool } = this;
    const { length } = this.columns;
    if (pool !== this) pool.stock(examples);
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
