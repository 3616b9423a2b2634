// Haar-like reduced vectors (Rätsch, Romdhani and Vetter, §3). A dense vector is quantised to v levels and smoothed by an
// opening or a closing. Annealing chooses those so as to minimise ‖w − Σ βφ(z)‖² + weight · (4n + v), for n rectangles.

import { checkOptions, demand, demandCount } from "@svmface/checks";
import { closing, opening, operationsOf, type Pattern, quantise } from "@svmface/integral-image";
import type { Random } from "@svmface/kernel";
import type { Shape } from "../cascade.js";
import { leastBy } from "./algebra.js";
import { anneal } from "./anneal.js";
import { type Basis, type Candidate, capturedBy, extend } from "./basis.js";
import { LANES } from "./field.js";
import type { Target } from "./target.js";

export interface BlockOptions {
  /**
   * The weight of one operation in the energy. At 1, a vector must gain as much for each operation as the best of the
   * first few tried; at 0, only its accuracy counts. Default: 0.05.
   */
  readonly price?: number;
  /** The steps of annealing for each vector. Default: 12. */
  readonly steps?: number;
}

interface Recipe {
  readonly levels: number;
  readonly smooth: typeof opening;
  /** The sides of the structuring element. */
  readonly width: number;
  readonly height: number;
}

interface BlockCandidate extends Candidate {
  readonly recipe: Recipe;
  readonly operations: number;
  /** What it takes off the squared distance from the SVM. */
  readonly gain: number;
}

type Annealed = BlockCandidate & { readonly energy: number };

const FIRST_RECIPES: readonly Recipe[] = [opening, closing].flatMap((smooth) =>
  [2, 4].flatMap((levels) => [2, 3].map((side) => ({ levels, smooth, width: side, height: side }))),
);
const MAX_LEVELS = 16;

function vary({ levels, smooth, width, height }: Recipe, random: Random): Recipe {
  const nudge = (value: number) => Math.max(1, value + random.below(3) - 1);
  return {
    levels: Math.min(MAX_LEVELS, nudge(levels)),
    smooth: random.below(3) > 0 ? smooth : smooth === opening ? closing : opening,
    width: nudge(width),
    height: nudge(height),
  };
}

/** Smoothing moves pixels between levels, so each level is then set to the mean of the dense pixels that it covers. */
function toBlocks(dense: Pattern, recipe: Recipe): Pattern {
  const blocks = recipe.smooth(quantise(dense, recipe.levels), recipe);
  const means = new Map<number, number>();
  for (const level of new Set(blocks.data)) {
    const covered = new Float32Array(dense.data).filter((_, i) => blocks.data[i] === level);
    means.set(level, Math.round(covered.reduce((sum, value) => sum + value) / covered.length) + 0);
  }
  return { ...blocks, data: blocks.data.map((level) => means.get(level) as number) };
}

/** The block vector that best takes the place of `dense` beside the `others`, and its energy up to a constant. */
export function annealVector(
  target: Target,
  others: Basis,
  dense: Candidate,
  shape: Shape,
  { price = 0.05, steps = 12 }: BlockOptions,
): Annealed {
  const { random } = target;
  const data = new Float32Array(target.fromPoints([dense.point]).data);

  function assess(recipes: readonly Recipe[]): BlockCandidate[] {
    const patterns = recipes.map((recipe) =>
      toBlocks({ data, width: shape.columns, height: shape.rows }, recipe),
    );
    const points = target.toPoints(
      patterns.map((pattern) => Array.from(pattern.data)),
      "block vectors",
    );
    return target.field(points).map(({ value }, i) => {
      const candidate = { point: points[i], projection: value };
      const gain = capturedBy(extend(others, [candidate]).slice(-1));
      return { ...candidate, recipe: recipes[i], operations: operationsOf(patterns[i]), gain };
    });
  }

  // Gains shrink by orders of magnitude along a cascade. Under one weight for all, the later vectors would be flat.
  const first = leastBy(assess(FIRST_RECIPES), ({ gain, operations }) => -gain / operations);
  const weight = (price * first.gain) / first.operations;
  const withEnergy = (each: BlockCandidate) => ({ ...each, energy: weight * each.operations - each.gain });
  const neighbours = ({ recipe }: Annealed) =>
    assess(Array.from({ length: LANES }, () => vary(recipe, random))).map(withEnergy);
  return anneal({ start: withEnergy(first), neighbours }, { steps, temperature: first.gain / 5 }, random);
}

/** Gives a basis whose members from the index `from` on are of the form that the cascade is to have. */
export type Constraint = (basis: Basis, from: number) => Basis;

/**
 * The constraint that `blocks` asks for; none, if it is not given.
 * @throws RangeError if the shape is not a grey picture, or an option is out of range.
 */
export function constraintFor(target: Target, shape: Shape, blocks?: boolean | BlockOptions): Constraint {
  if (!blocks) return (basis) => basis;
  const options = blocks === true ? {} : blocks;
  checkOptions(options, ["price", "steps"]);
  const { price = 0, steps = 0 } = options;
  demand(shape.channels === 1, "shape.channels", shape.channels, "1 for block vectors");
  demand(price >= 0 && price <= 1, "blocks.price", price, "from 0 to 1");
  demandCount("blocks.steps", steps, 0);
  return (basis, from) => {
    let done: Basis = basis.slice(0, from);
    for (let i = from; i < basis.length; i++) {
      const others = extend(done, basis.slice(i + 1));
      done = extend(done, [annealVector(target, others, basis[i], shape, options)]);
    }
    return done;
  };
}
