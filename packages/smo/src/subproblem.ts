import { roundUp } from "@svmface/simd";
import { joinPadded, pick } from "./arrays.js";
import { type KernelRows, LOOKAHEAD } from "./rows.js";
import type { Space } from "./wasm.js";

const FLAT = 1e-12;
const STEPS_PER_PAUSE = 32;

/** The variables of a problem: see solve.ts. */
export interface Variables {
  readonly examples: Int32Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly weights: Float64Array;
  readonly gradients: Float64Array;
}

/** Variables from `start` up to `end`, whose weights keep their sum. */
interface Group {
  readonly start: number;
  readonly end: number;
}

/** Some of a problem's variables, side by side in SIMD memory, while the others are held still. */
export class Subproblem implements Variables {
  readonly examples: Int32Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly weights: Float64Array;
  readonly groups: Group[] = [];
  /** Which of the source's variables each one is; −1 for padding, which cannot move. */
  private readonly sources: Int32Array;
  private readonly space: Space;
  private readonly addresses: Record<
    "gradients" | "offsets" | "riseBarriers" | "fallBarriers" | "diagonal" | "guessed",
    number
  >;

  /** Copies the variables of `source` that `lists` name, each list as one group. */
  constructor({ space, gram }: KernelRows, source: Variables, lists: readonly (readonly number[])[]) {
    this.space = space;
    this.examples = pick(source.examples, joinPadded(lists));
    const { length } = this.examples;
    this.sources = new Int32Array(length).fill(-1);
    for (const list of lists) {
      const start = this.groups.at(-1)?.end ?? 0;
      this.sources.set(list, start);
      if (list.length > 0) this.groups.push({ start, end: start + roundUp(list.length, 4) });
    }
    this.lower = pick(source.lower, this.sources);
    this.upper = pick(source.upper, this.sources);
    this.weights = pick(source.weights, this.sources);
    this.addresses = {
      gradients: space.put(pick(source.gradients, this.sources)),
      diagonal: space.put(new Float32Array(pick(gram.diagonal, this.examples))),
      offsets: space.allocate(length * 4),
      riseBarriers: space.allocate(length * 4),
      fallBarriers: space.allocate(length * 4),
      guessed: space.zeros(length * 4),
    };
  }

  /** A view, valid until the workspace next allocates. */
  get gradients(): Float64Array {
    return this.space.view(Float64Array, this.addresses.gradients, this.examples.length);
  }

  /** Writes the weights and gradients back to where they came from. */
  copyTo({ weights, gradients }: Variables): void {
    const own = this.gradients;
    this.sources.forEach((source, i) => {
      if (source < 0) return;
      weights[source] = this.weights[i];
      gradients[source] = own[i];
    });
  }

  /** For each group, the highest gradient of a weight that may rise, and the lowest of one that may fall. */
  extremes(): { highest: number; lowest: number }[] {
    const { weights, lower, upper, gradients } = this;
    return this.groups.map(({ start, end }) => {
      let highest = -Infinity;
      let lowest = Infinity;
      for (let i = start; i < end; i++) {
        if (gradients[i] > highest && weights[i] < upper[i]) highest = gradients[i];
        if (gradients[i] < lowest && weights[i] > lower[i]) lowest = gradients[i];
      }
      return { highest, lowest };
    });
  }

  /** Examples without a kernel row whose offsets lie furthest from `level`: later steps will likely need their rows. */
  private likelyNext(rows: KernelRows, { start, end }: Group, level: number): number[] {
    const { offsets, riseBarriers, fallBarriers, guessed } = this.addresses;
    const skips = this.space.view(Float32Array, guessed, end);
    const likely: number[] = [];
    while (likely.length < LOOKAHEAD - 1) {
      const i = this.space.wasm.furthest(offsets, riseBarriers, fallBarriers, guessed, start, end, level);
      if (i < 0) break;
      skips[i] = Infinity;
      if (!rows.has(this.examples[i])) likely.push(this.examples[i]);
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
    const { space, groups, examples, weights, lower, upper, gradients } = this;
    const { wasm } = space;
    const { offsets, riseBarriers, fallBarriers, diagonal, guessed } = this.addresses;
    const floats = space.view(Float32Array, 0, space.size / 4);
    const setWeight = (i: number, weight: number) => {
      weights[i] = weight;
      floats[(riseBarriers >> 2) + i] = weight < upper[i] ? 0 : Infinity;
      floats[(fallBarriers >> 2) + i] = weight > lower[i] ? 0 : Infinity;
    };
    for (let i = 0; i < weights.length; i++) setWeight(i, weights[i]);
    const origins = this.extremes().map(({ highest }) => (Number.isFinite(highest) ? highest : 0));

    const rowOf = (i: number, group: Group, level: number) => {
      floats[(guessed >> 2) + i] = Infinity;
      return rows.find(examples[i]) || rows.load(examples[i], () => this.likelyNext(rows, group, level));
    };

    // The first pass only chooses, so any finite rows will do.
    let rising = diagonal;
    let falling = diagonal;
    let step = 0;
    for (let done = 0; ; done++) {
      let i = -1;
      let gap = done > 0 ? tolerance : 0;
      let chosen = groups[0];
      for (let g = 0; g < groups.length; g++) {
        const { start, end } = groups[g];
        const top = wasm.advance(
          this.addresses.gradients,
          offsets,
          riseBarriers,
          fallBarriers,
          start,
          end,
          rising,
          falling,
          step,
          origins[g],
        );
        if (top < 0) continue;
        origins[g] = gradients[top];
        if (wasm.lastGap() <= gap) continue;
        gap = wasm.lastGap();
        chosen = groups[g];
        i = top;
      }
      if (i < 0 || done === limit) return done;
      const level = floats[(offsets >> 2) + i] - gap / 2;
      rising = rowOf(i, chosen, level);
      const j = wasm.choosePartner(offsets, fallBarriers, diagonal, chosen.start, chosen.end, i, rising);
      if (j < 0) return done;
      falling = rowOf(j, chosen, level);

      const curvature =
        floats[(rising >> 2) + i] -
        floats[(falling >> 2) + i] +
        floats[(falling >> 2) + j] -
        floats[(rising >> 2) + j];
      const headroom = upper[i] - weights[i];
      const footroom = weights[j] - lower[j];
      step = Math.min((gradients[i] - gradients[j]) / (curvature > 0 ? curvature : FLAT), headroom, footroom);
      setWeight(i, step === headroom ? upper[i] : weights[i] + step);
      setWeight(j, step === footroom ? lower[j] : weights[j] - step);
      if (done % STEPS_PER_PAUSE === 0) await pause();
    }
  }
}
