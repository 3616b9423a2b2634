// The default 5×5 grid with 5 folds, beside the same 125 fits one by one, in CPU time.
import { pickVectors } from "@svmface/kernel/internal";
import { crossValidate, gridSearch, predict, trainSvm } from "@svmface/smo";
import { brief, chosen } from "../timing.js";
import { loadCopies } from "./datasets.js";
import { timeCall } from "./processor.js";

const NAMES = ["cbcl", "real", "a1a", "svmguide1"];

for (const name of chosen(NAMES)) {
  const data = await loadCopies(name);
  const { folds } = await crossValidate(data);
  const pick = (keep) => {
    const rows = [...folds.keys()].filter(keep);
    return { vectors: pickVectors(data.vectors, rows), labels: rows.map((row) => data.labels[row]) };
  };
  const splits = [0, 1, 2, 3, 4].map((fold) => [
    pick((row) => folds[row] !== fold),
    pick((row) => folds[row] === fold),
  ]);
  const grid = await timeCall(() => gridSearch(data));
  let difference = 0;
  const separate = await timeCall(async () => {
    for (const { C, gamma, score } of grid.result.cells) {
      let correct = 0;
      for (const [train, test] of splits) {
        correct += predict(await trainSvm(train, { C, gamma }), test.vectors).filter(
          (label, i) => label === test.labels[i],
        ).length;
      }
      difference = Math.max(difference, Math.abs(correct / folds.length - score));
    }
  });
  console.log(
    `${name}: grid ${brief(grid.seconds)} s, separate ${brief(separate.seconds)} s (${brief(separate.seconds / grid.seconds)}×); accuracies differ by at most ${brief(difference)}`,
  );
}
