import { trainIncrementalValidating } from "@svmface/approx-train";
import { evaluateExpansion, type Rows, type TaskOptions, toRows } from "@svmface/kernel";
import { type Cascade, quantiseCascade } from "@svmface/rsv-cascade";
import { buildBurgesCascade, setThresholds } from "@svmface/rsv-cascade/build";
import { wholeRegion } from "@svmface/rsv-cascade/internal";
import { createSolver } from "@svmface/smo";
import { fitSigmoid } from "@svmface/smo/internal";
import { gammaFor, labelled } from "../start.js";
import type { LearnedVerifierPlan } from "./plan.js";

/** An SVM on learned features, by Incremental Validating, reduced to a cascade whose scores are log-odds. */
export async function trainVerdict(
  positives: Rows,
  negatives: Rows,
  plan: Pick<LearnedVerifierPlan, "svm" | "stages" | "recall">,
  options: TaskOptions & { readonly seed: number },
): Promise<Cascade> {
  const { sharpness, C, bufferSize } = plan.svm;
  const shape = { columns: 1, rows: 1, channels: positives.shape[1] };
  const examples = labelled(positives, negatives, options.seed);
  const gamma = gammaFor({ sharpness, shape, regions: [wholeRegion(shape)] }, toRows(examples.vectors));
  const solver = createSolver({ kernel: { type: "gaussian", gamma }, C });
  const { kernel, vectors, ...svm } = await trainIncrementalValidating(examples, {
    solver,
    bufferSize,
    margin: 1,
    ...options,
  });

  const scores = evaluateExpansion(
    { kernel, vectors, weights: svm.weights, bias: svm.bias },
    examples.vectors,
  );
  const { slope, intercept } = fitSigmoid(
    [...scores],
    Array.from(examples.labels, (label) => label > 0),
  );
  const odds = {
    kernel,
    vectors,
    weights: svm.weights.map((weight) => slope * weight),
    bias: slope * svm.bias + intercept,
  };
  const cascade = await buildBurgesCascade(odds, { exits: plan.stages, shape, ...options });
  return setThresholds(quantiseCascade(cascade), positives, { recall: plan.recall });
}
