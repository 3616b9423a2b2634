import { roundUp } from "@svmface/simd";
import { joinPadded, type KernelRows } from "./rows.js";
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
    "gradients" | "offsets" | "riseBarriers" | "fallBarriers" | "diagonal",
    number
  >;

  /** Copies the variables of `source` that `lists` name, each list as one group. */
  constructor({ space, gram }: KernelRows, source: Variables, lists: readonly (readonly number[])[]) {
    this.space = space;
    this.examples = joinPadded(lists).map((variable) => source.examples[variable]);
    const { length } = this.examples;
    this.sources = new Int32Array(length).fill(-1);
    for (const list of lists) {
      const start = this.groups.at(-1)?.end ?? 0;
      this.sources.set(list, start);
      this.groups.push({ start, end: start + roundUp(list.length, 4) });
    }
    const pick = (values: Float64Array, positions = this.sources) => {
      const picked = new Float64Array(length);
      for (let i = 0; i < length; i++) if (positions[i] >= 0) picked[i] = values[positions[i]];
      return picked;
    };
    this.lower = pick(source.lower);
    this.upper = pick(source.upper);
    this.weights = pick(source.weights);
    this.addresses = {
      gradients: space.put(pick(source.gradients)),
      diagonal: space.put(new Float32Array(pick(gram.diagonal, this.examples))),
      offsets: space.allocate(length * 4),
      riseBarriers: space.allocate(length * 4),
      fallBarriers: space.allocate(length * 4),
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
        if (weights[i] < upper[i] && gradients[i] > highest) highest = gradients[i];
        if (weights[i] > lower[i] && gradients[i] < lowest) lowest = gradients[i];
      }
      return { highest, lowest };
    });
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
    const { offsets, riseBarriers, fallBarriers, diagonal } = this.addresses;
    const floats = space.view(Float32Array, 0, space.size / 4);
    const setWeight = (i: number, weight: number) => {
      weights[i] = weight;
      floats[(riseBarriers >> 2) + i] = weight < upper[i] ? 0 : Infinity;
      floats[(fallBarriers >> 2) + i] = weight > lower[i] ? 0 : Infinity;
    };
    for (let i = 0; i < weights.length; i++) setWeight(i, weights[i]);
    const origins = this.extremes().map(({ highest }) => (Number.isFinite(highest) ? highest : 0));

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
      rising = rows.row(examples[i]);
      const j = wasm.choosePartner(offsets, fallBarriers, diagonal, chosen.start, chosen.end, i, rising);
      if (j < 0) return done;
      falling = rows.row(examples[j]);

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
