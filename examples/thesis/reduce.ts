// Shrinks LIBSVM's default classifier for the a9a census data, by way of a LIBSVM model file.
import { readFile } from "node:fs/promises";
import { type Expansion, evaluateExpansion } from "@svmface/kernel";
import { reduce } from "@svmface/rsv-cascade/build";
import { formatLibsvmModel, parseLibsvmData, parseLibsvmModel, toExpansion, trainSvm } from "@svmface/smo";
import { dataPath, percent, printHeader, printRow, timed } from "./report.js";

const columns = 123;
const read = async (name: string) =>
  parseLibsvmData(await readFile(dataPath(`libsvm/${name}`), "utf8"), { columns });

const file = formatLibsvmModel(
  await trainSvm(await read("a9a"), { kernel: { type: "gaussian", gamma: 1 / columns }, C: 1 }),
);
const svm = toExpansion(parseLibsvmModel(file, { columns }));
const { vectors, labels } = await read("a9a.t");
const original = evaluateExpansion(svm, vectors);

async function report(model: Expansion, secondsToReduce: string) {
  const [scores, seconds] = await timed(async () => evaluateExpansion(model, vectors), 3);
  const agreement = (other: ArrayLike<number>) =>
    percent(scores.filter((score, i) => score * other[i] > 0).length / scores.length, 2);
  printRow(model.weights.length, agreement(labels), agreement(original), secondsToReduce, seconds);
}

printHeader("Vectors", "Test accuracy", "Agrees with the SVM", "Seconds to reduce", "Seconds to predict");
await report(svm, "");
for (const size of [100, 30, 10, 3]) await report(...(await timed(() => reduce(svm, { size }))));
