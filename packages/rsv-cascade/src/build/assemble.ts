import { demandCount } from "@svmface/checks";
import { type Expansion, toRows } from "@svmface/kernel";
import { shapeOf } from "@svmface/kernel/internal";
import {
  type Bank,
  bankSize,
  type Cascade,
  dimensionOf,
  type Shape,
  type Stage,
  wholeRegion,
} from "../cascade.js";
import { checkCascade } from "../check.js";
import { withLastStageOpen } from "../hinges.js";
import { quantiseCascade } from "../quantise.js";
import type { Basis } from "./basis.js";
import { checkedSvm, type GaussianExpansion, pointsOf, type Target } from "./target.js";

/** `shape`, checked against the SVM; by default that of a plain vector. */
export function shapeFor(svm: Expansion, shape?: Shape): Shape {
  if (svm.scaler)
    throw new RangeError(
      "A cascade cannot hold a scaler: scale the rows yourself, and train without `scale`.",
    );
  const channels = shapeOf(svm.vectors)[1];
  if (!shape) return { columns: 1, rows: 1, channels };
  for (const side of ["columns", "rows", "channels"] as const) demandCount(`shape.${side}`, shape[side]);
  if (dimensionOf(shape) !== channels) {
    throw new RangeError(
      `The shape holds ${dimensionOf(shape)} values, but the SVM's vectors have ${channels}.`,
    );
  }
  return shape;
}

function bankOf({ kernel, vectors }: Pick<GaussianExpansion, "kernel" | "vectors">, shape: Shape): Bank {
  return { region: wholeRegion(shape), gamma: kernel.gamma, vectors: new Float32Array(toRows(vectors).data) };
}

/** The expansion as a stage whose vectors come after `skipped` others. */
function stageOf({ weights, bias }: Expansion, skipped: number, threshold: number): Stage {
  const padded = new Float32Array(skipped + weights.length);
  padded.set(weights, skipped);
  return { weights: padded, bias, threshold };
}

/** Until thresholds are set, no stage rejects early and the last stage decides by its sign. */
const openThreshold = (index: number, stages: number) => (index === stages - 1 ? 0 : -Infinity);

/** The cascade with a stage on each prefix of the basis whose length is in `sizes`. */
export function nestedCascade(target: Target, basis: Basis, sizes: readonly number[], shape: Shape): Cascade {
  const stages = sizes.map((size, i) =>
    stageOf(target.toExpansion(basis.slice(0, size)), 0, openThreshold(i, sizes.length)),
  );
  const bank = bankOf({ kernel: target.kernel, vectors: target.fromPoints(pointsOf(basis)) }, shape);
  return { shape, banks: [bank], stages, readouts: [] };
}

/** Marks the vectors as block vectors, if they are. Their levels are whole, but for the error of float32. */
export function markBlocks(cascade: Cascade, blocks: boolean): Cascade {
  if (!blocks) return cascade;
  return { ...cascade, banks: quantiseCascade(cascade).banks.map((bank) => ({ ...bank, blocks })) };
}

/** The cascade with a stage on each basis. They share no vectors. */
export function disjointCascade(target: Target, bases: readonly Basis[], shape: Shape): Cascade {
  let skipped = 0;
  const stages = bases.map((basis, i) => {
    const stage = stageOf(target.toExpansion(basis), skipped, openThreshold(i, bases.length));
    skipped += basis.length;
    return stage;
  });
  const bank = bankOf({ kernel: target.kernel, vectors: target.fromPoints(bases.flatMap(pointsOf)) }, shape);
  return { shape, banks: [bank], stages, readouts: [] };
}

/**
 * The cascade with its hinges adding only to its read-outs. The threshold of a last stage that they added to would no
 * longer suit its sum, so that stage passes everything.
 */
function detachHinges(cascade: Cascade): Cascade {
  const { hinges, ...plain } = cascade;
  if (!hinges?.some(({ gains }) => gains[0] !== 0)) return cascade;
  const stages = withLastStageOpen(plain.stages);
  if (plain.readouts.length === 0) return { ...plain, stages };
  return { ...plain, stages, hinges: hinges.map((hinge) => ({ ...hinge, gains: hinge.gains.with(0, 0) })) };
}

/**
 * The cascade with the full SVM as one more stage, which rejects what the SVM scores below 0. The score of accepted
 * input is then the SVM's, and its read-outs are as before. Only a last stage can have hinges, so one that had them now
 * passes everything on to the SVM.
 * @example
 * const exact = appendSvm(await buildSubsetCascade(svm, { size: 10, positives, negatives }), svm);
 * @throws RangeError if the cascade is not valid, the SVM is not Gaussian, or its vectors do not fit the cascade's shape.
 */
export function appendSvm(cascade: Cascade, svm: Expansion): Cascade {
  checkCascade(cascade);
  const gaussian = checkedSvm(svm);
  const shape = shapeFor(gaussian, cascade.shape);
  const front = detachHinges(cascade);
  const skipped = front.banks.reduce((sum, bank) => sum + bankSize(bank, shape), 0);
  return {
    ...front,
    banks: [...front.banks, bankOf(gaussian, shape)],
    stages: [...front.stages, stageOf(gaussian, skipped, 0)],
  };
}
