// Whole models before and after `reduce`: their vectors, their time to predict, and their score on rows that neither has seen.
import { reduce } from "@svmface/rsv-cascade/build";
import { predict, trainSvm } from "@svmface/smo";
import { brief, chosen } from "../timing.js";
import { load, loadCopies } from "./datasets.js";
import { once, timeCall } from "./processor.js";

const JOBS = {
  letter: ["letter", { C: 10, gamma: 1 / 16 }],
  "letter-narrow": ["letter", { C: 10, gamma: 1 / 4 }],
  "letter-against-all": ["letter", { C: 10, gamma: 1 / 16, multiclass: "one-vs-all" }],
  a9a: ["a9a", { C: 1, gamma: 1 / 123 }],
};

for (const job of chosen(Object.keys(JOBS))) {
  const [name, options] = JOBS[job];
  const [train, test] = [await loadCopies(name), await load(`${name}.t`)];
  const model = await trainSvm(train, options);
  const runs = {
    whole: { result: model },
    reduced: await once(() => reduce(model)),
    "with data": await once(() => reduce(model, { data: train.vectors })),
  };
  const rows = {};
  for (const [label, { result, seconds }] of Object.entries(runs)) {
    const predicting = await timeCall(() => predict(result, test.vectors));
    const correct = predicting.result.filter((each, i) => each === test.labels[i]).length;
    rows[label] = {
      vectors: result.vectors.shape[0],
      "accuracy, %": brief((100 * correct) / test.labels.length),
      "ms to predict": brief(1000 * predicting.seconds),
      ...(seconds && { "s to reduce": brief(seconds) }),
    };
  }
  console.log(job);
  console.table(rows);
}
