import { roundUp } from "@svmface/simd";
import { joinPadded, pick } from "./arrays.js";
import { type KernelRows, LOOKAHEAD } from "./rows.js";
import { gapOf, SimdVariables, type Variables } from "./variables.js";

/** What a run returns if it lacks no row: see assembly/steps.ts. */
const [SOLVED, PAUSED] = [-1, -2];
/** Between pauses, steps pass over about so many variables, or so many kernel rows are computed. */
const VISITS_PER_PAUSE = 2 ** 21;
const ROWS_PER_PAUSE = 16;
/** A leap on m weights takes about as long as this many times m³ visits. On more weights, it would hold up a pause. */
const LEAP_VISITS = 0.05;
const MAX_LEAPING = 600;

/** Variables from `start` up to `end`, whose weights keep their sum. */
interface Group {
  readonly start: number;
  readonly end: number;
}

/** Some of a problem's variables, side by side in SIMD memory, while the others are held still. */
export class Subproblem extends SimdVariables {
  readonly groups: Group[];
  /** Which of the source's variables each one is; −1 for padding, which cannot move. */
  private readonly sources: Int32Array;
  private readonly freeList: number;

  /** Copies the variables of `source` that `lists` name, each of the one or two lists as a group. */
  constructor({ space, gram }: KernelRows, source: Variables, all: readonly ArrayLike<number>[]) {
    const lists = all.filter(({ length }) => length > 0);
    const examples = pick(source.examples, joinPadded(lists));
    super(space, examples.length, roundUp(lists[0].length, 4));
    this.freeList = space.allocate(this.length * 4);
    this.groups = lists.map((_, g) =>
      g === 0 ? { start: 0, end: this.split } : { start: this.split, end: this.length },
    );
    this.sources = new Int32Array(this.length).fill(-1);
    for (const [g, list] of lists.entries()) this.sources.set(list, this.groups[g].start);
    this.examples.set(examples);
    this.diagonal.set(pick(gram.diagonal, examples));
    for (const name of ["lower", "upper", "weights", "gradients"] as const)
      this[name].set(pick(source[name], this.sources));
  }

  /** Writes the weights and gradients back to where they came from. */
  copyTo(target: Variables): void {
    const { weights, gradients } = target;
    const { sources, weights: ownWeights, gradients: ownGradients } = this;
    for (let i = 0; i < sources.length; i++) {
      if (sources[i] < 0) continue;
      weights[sources[i]] = ownWeights[i];
      gradients[sources[i]] = ownGradients[i];
    }
  }

  gap(): number {
    return gapOf(this.space, this.address, this.split, this.length);
  }

  /** For each group, the gradient of the weights that lie between their bounds. */
  levels(): number[] {
    return this.groups.map(({ start, end }) => this.space.wasm.levelOf(this.address, start, end));
  }

  /**
   * Moves all the weights between their bounds at once (see assembly/leap.ts), unless that would take longer than steps
   * that make so many `visits`. Returns whether it did.
   */
  leap(rows: KernelRows, visits: number): boolean {
    const { space, address } = this;
    const count = space.wasm.listFree(address, this.freeList);
    if (count < 3 || count > MAX_LEAPING || visits < LEAP_VISITS * count ** 3 + count * this.length)
      return false;
    if (!rows.hold(pick(this.examples, space.view(Int32Array, this.freeList, count)))) return false;
    space.scoped(() =>
      space.wasm.leap(address, rows.cacheAddress, space.allocate(count * (2 * count + 3) * 8)),
    );
    return true;
  }

  /** Splits off the variables that sit at a bound and that no partner could now pull from it. */
  splitSettled(): { active: number[][]; settled: number[] } {
    const { weights, lower, upper, gradients, address } = this;
    const settled: number[] = [];
    const active = this.groups.map(({ start, end }) => {
      const highest = this.space.wasm.highestGradient(address, start, end);
      const lowest = this.space.wasm.lowestGradient(address, start, end);
      const list: number[] = [];
      for (let i = start; i < end; i++) {
        const mayRise = weights[i] < upper[i] && gradients[i] >= lowest;
        const mayFall = weights[i] > lower[i] && gradients[i] <= highest;
        (mayRise || mayFall ? list : settled).push(i);
      }
      return list;
    });
    return { active, settled };
  }

  /** Examples without a kernel row whose rows later steps will likely need. */
  private likelyNext(rows: KernelRows): number[] {
    const { examples } = this;
    const likely: number[] = [];
    while (likely.length < LOOKAHEAD - 1) {
      const i = this.space.wasm.guessNext(this.address);
      if (i < 0) break;
      if (!rows.has(examples[i])) likely.push(examples[i]);
    }
    return likely;
  }

  /** Steps until the gap seems within `tolerance`, at most `limit` times. Returns how often: 0 if no step gains. */
  async step(
    rows: KernelRows,
    limit: number,
    tolerance: number,
    pause: () => Promise<void>,
  ): Promise<number> {
    const { address, examples } = this;
    const { wasm } = this.space;
    const guess = () => this.likelyNext(rows);
    wasm.begin(address);
    for (;;) {
      const until = Math.min(limit, wasm.stepsTaken() + Math.ceil(VISITS_PER_PAUSE / this.length));
      let lacking = PAUSED;
      for (let loaded = 0; loaded < ROWS_PER_PAUSE; loaded++) {
        lacking = wasm.run(address, rows.cacheAddress, until, tolerance);
        if (lacking < 0) break;
        rows.load(examples[lacking], guess);
      }
      const steps = wasm.stepsTaken();
      await pause();
      if (lacking === SOLVED || steps === limit) return steps;
    }
  }
}
