// Training, prediction and reading, beside every peer: see scikit.js. LIBSVM=no leaves out LIBSVM, which is slow.
// TIMES=10 makes the training data ten times as large, and TEST_TIMES=10 the test data.
import { readFileSync } from "node:fs";
import { parseLibsvmData, predict, trainSvm } from "@svmface/smo";
import { brief, chosen } from "../timing.js";
import { loadCopies, scratch } from "./datasets.js";
import { agreementWith } from "./libsvm.js";
import { timeCall, timeCommand } from "./processor.js";
import { KINDS, scikit } from "./scikit.js";

const JOBS = {
  cbcl: { C: 20, gamma: 1e-6 },
  real: { C: 10, gamma: 1 / 361 },
  a9a: { C: 1, gamma: 1 / 123 },
  wine: { C: 1, gamma: 1 / 11, type: "nu-svr" },
  sparse: { C: 1, gamma: 1 },
};

/** svm-train refuses C = 0 only after it has read its file. */
const libsvmReading = async ({ path }) =>
  (await timeCommand("svm-train", "-c", 0, path, scratch("none"))).seconds;

async function libsvm(train, test, { C, gamma, type }, ours) {
  const model = scratch("model");
  const training = await timeCommand(
    "svm-train",
    "-s",
    type ? 4 : 0,
    "-m",
    512,
    "-c",
    C,
    "-g",
    gamma,
    train.path,
    model,
  );
  const predicting = await timeCommand("svm-predict", test.path, model, scratch("output"));
  console.log(agreementWith(ours, test, training.result, scratch("output")));
  const reading = await libsvmReading(train);
  return {
    "LIBSVM's commands": [training.seconds, predicting.seconds, reading],
    "the same, less reading": [training.seconds - reading, predicting.seconds - (await libsvmReading(test))],
  };
}

for (const name of chosen(Object.keys(JOBS))) {
  const options = JOBS[name];
  const train = await loadCopies(name);
  const test = await loadCopies(
    name === "wine" ? name : `${name}.t`,
    Number(process.env.TEST_TIMES ?? 1),
    true,
  );
  const training = await timeCall(() => trainSvm(train, options));
  // A copy of the model has to lay out its vectors again.
  const predicting = await timeCall(() => predict({ ...training.result }, test.vectors));
  const reading = await timeCall(() => parseLibsvmData(readFileSync(train.path)));
  const ours = [training.seconds, predicting.seconds, reading.seconds];
  const times = {
    svmface: ours,
    ...(process.env.LIBSVM !== "no" && (await libsvm(train, test, options, training.result))),
  };
  for (const kind of KINDS) times[`scikit-learn, ${kind}`] = scikit(kind, train.path, test.path, options);
  const cells = (list) =>
    Object.fromEntries(
      list.map((seconds, i) => [
        ["train", "predict", "read"][i],
        `${brief(seconds)} s (${brief(seconds / ours[i])}×)`,
      ]),
    );
  console.log(name);
  console.table(Object.fromEntries(Object.entries(times).map(([peer, list]) => [peer, cells(list)])));
}
