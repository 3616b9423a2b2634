// Shrinks a LIBSVM model with one Gaussian machine to a few vectors. svm-predict reads the result like any other model.
// Usage: npm run example shrink-libsvm -- [MODEL [OUTPUT [VECTORS]]]
import { evaluateExpansion } from "@svmface/kernel";
import { range, toVectors } from "@svmface/kernel/internal";
import { checkOutputs, writeFileSafely } from "@svmface/node";
import { readAs } from "@svmface/node/internal";
import { reduce } from "@svmface/rsv-cascade/build";
import { formatLibsvmModel, parseLibsvmModel, toExpansion } from "@svmface/smo";
import { writeSampleModel } from "./sample.js";

const [input = await writeSampleModel("out/sample.model"), output = `${input}.small`, size = "20"] =
  process.argv.slice(2);
await checkOutputs([output], { kind: "SVM", inputs: [input] });

const model = await readAs(input, parseLibsvmModel);
if (model.machines.length > 1)
  throw new Error(`${input} has more than two classes, which this example does not handle.`);
const svm = toExpansion(model);
const small = await reduce(svm, { size: Number(size) });

const { vectors, weights, bias } = small;
const machine = {
  ...model.machines[0],
  support: range(0, weights.length),
  weights: Float64Array.from(weights),
  bias,
};
await writeFileSafely(
  output,
  formatLibsvmModel({ ...model, vectors: toVectors(vectors), machines: [machine] }),
);

// The support vectors lie near the boundary, so they are a harder test than ordinary data.
const [before, after] = [svm, small].map((each) => evaluateExpansion(each, svm.vectors));
const agreed = before.filter((score, i) => score * after[i] > 0).length;
console.log(`Wrote ${output}, with ${weights.length} vectors in place of ${before.length}.`);
console.log(
  `It gives the same sign on ${((100 * agreed) / before.length).toFixed(1)}% of the old support vectors.`,
);
