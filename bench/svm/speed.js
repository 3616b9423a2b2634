// Training, prediction and reading, beside every peer. PYTHON names an interpreter with scikit-learn and its Intel extension.
// SCIKIT=intel leaves out the plain one, which is slow.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseLibsvmData, predict, trainSvm } from "@svmface/smo";
import { brief, chosen, time } from "../timing.js";
import { load, scratch } from "./datasets.js";
import { agreementWith, run } from "./libsvm.js";

const JOBS = {
  cbcl: { C: 20, gamma: 1e-6 },
  real: { C: 10, gamma: 1 / 361 },
  a9a: { C: 1, gamma: 1 / 123 },
  sparse: { C: 1, gamma: 1 },
};

/** svm-train refuses C = 0 only after it has read its file. */
const libsvmReading = async ({ path }) =>
  (await time(() => spawnSync("svm-train", ["-c", "0", path, scratch("none")]))).seconds;

async function libsvm(train, test, { C, gamma }, ours) {
  const model = scratch("model");
  const training = await time(() => run("svm-train", "-m", 512, "-c", C, "-g", gamma, train.path, model));
  const predicting = await time(() => run("svm-predict", test.path, model, scratch("output")));
  console.log(agreementWith(ours, test, training.result, scratch("output")));
  const reading = await libsvmReading(train);
  return {
    "LIBSVM's commands": [training.seconds, predicting.seconds, reading],
    "the same, less reading": [training.seconds - reading, predicting.seconds - (await libsvmReading(test))],
  };
}

function scikit(kind, train, test, { C, gamma }) {
  const script = fileURLToPath(new URL("scikit.py", import.meta.url));
  return run(process.env.PYTHON, script, kind, train.path, test.path, C, gamma).split(" ").map(Number);
}

for (const name of chosen(Object.keys(JOBS))) {
  const options = JOBS[name];
  const [train, test] = [await load(name), await load(`${name}.t`)];
  const training = await time(() => trainSvm(train, options));
  // A copy of the model has to lay out its vectors again.
  const predicting = await time(() => predict({ ...training.result }, test.vectors));
  const reading = await time(() => parseLibsvmData(readFileSync(train.path)));
  const ours = [training.seconds, predicting.seconds, reading.seconds];
  const times = { svmface: ours, ...(await libsvm(train, test, options, training.result)) };
  for (const kind of process.env.PYTHON ? (process.env.SCIKIT ?? "plain intel").split(" ") : [])
    times[`scikit-learn, ${kind}`] = scikit(kind, train, test, options);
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
