// Linear training beside LIBLINEAR, and many classes beside LIBSVM. TIMES=10 makes the data ten times as large.
import { fileURLToPath } from "node:url";
import { decodeSvm, encodeSvm, predict, trainSvm } from "@svmface/smo";
import { brief, chosen } from "../timing.js";
import { documents, load, loadCopies, manyClasses, save, scratch, TIMES } from "./datasets.js";
import { run } from "./libsvm.js";
import { once, timeCall, timeCommand } from "./processor.js";

const REPORT_MEMORY =
  "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";
const BIN = fileURLToPath(new URL("../../packages/cli/bin/svmface.js", import.meta.url));
const svmface = (...words) =>
  timeCommand(process.execPath, "--import", REPORT_MEMORY, BIN, "svm", ...words, "--jobs", 1);

const accuracyIn = (log) => Number(/Accuracy = ([\d.]+)/.exec(log)[1]);
const accuracyOf = (model, { vectors, labels }) =>
  brief((100 * predict(model, vectors).filter((label, i) => label === labels[i]).length) / labels.length);

function report(job, peer, call, command, more) {
  const beside = ({ seconds }) => `${brief(seconds)} s (${brief(peer.seconds / seconds)}×)`;
  console.log(
    `${job}: peer ${brief(peer.seconds)} s, call ${beside(call)}, command ${beside(command)}; ${more}`,
  );
}

async function linear(name) {
  const [train, test] = [await loadCopies(name), await load(`${name}.t`)];
  const peer = await timeCommand("liblinear-train", "-q", "-s", 3, "-B", 1, train.path, scratch("theirs"));
  const call = await timeCall(() => trainSvm(train, { kernel: "linear" }));
  const command = await svmface("train", "-q", "-t", 0, train.path, scratch("ours"));
  const theirs = accuracyIn(run("liblinear-predict", test.path, scratch("theirs"), scratch("output")));
  report(
    `linear ${name}`,
    peer,
    call,
    command,
    `accuracy ${accuracyOf(call.result, test)}%, peer ${brief(theirs)}%`,
  );
}

async function classes(count) {
  const [train, test] = [
    save("train", manyClasses(count, 5 * TIMES * count, 1)),
    save("test", manyClasses(count, 1500, 2)),
  ];
  const peer = await timeCommand("svm-train", "-q", train.path, scratch("theirs"));
  const call = await timeCall(() => trainSvm(train, { gamma: 1 / 8 }));
  const command = await svmface("train", "-q", train.path, scratch("ours"));
  report(`${count} classes, train`, peer, call, command, `${call.result.vectors.shape[0]} vectors`);

  const voting = await timeCommand("svm-predict", test.path, scratch("theirs"), scratch("output"));
  // Each call gets a model whose vectors are not yet laid out.
  const bytes = encodeSvm(call.result);
  const copies = [1, 2, 3, 4, 5].map(() => decodeSvm(bytes));
  const predicting = await timeCall(() => predict(copies.pop(), test.vectors));
  const running = await svmface("predict", test.path, scratch("ours"), scratch("predicted"));
  const results = `accuracy ${accuracyIn(running.result)}%, peer ${accuracyIn(voting.result)}%`;
  report(
    `${count} classes, predict`,
    voting,
    predicting,
    running,
    `${Math.round((running.notes.at(-1) * 1024) / 1e6)} MB, ${results}`,
  );
}

async function million() {
  const data = documents(1e6, 1);
  const { seconds, result } = await once(() => trainSvm(data, { kernel: "linear" }));
  const accuracy = accuracyOf(result, documents(5000, 2));
  console.log(
    `a million rows with ${data.vectors.values.length} values: ${brief(seconds)} s, accuracy ${accuracy}%`,
  );
}

const JOBS = {
  a9a: () => linear("a9a"),
  sms: () => linear("texts"),
  letter: () => linear("letter"),
  300: () => classes(300),
  1000: () => classes(1000),
  million,
};

for (const name of chosen(Object.keys(JOBS))) await JOBS[name]();
