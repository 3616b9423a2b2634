// Small jobs in a fresh process each, from the import to the last prediction, beside libsvm-js's WebAssembly build.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { brief } from "../timing.js";

const RUNS = 9;

/** Each loads its library, and returns a function that trains and predicts. */
const LIBRARIES = {
  async svmface() {
    const { predict, trainSvm } = await import("@svmface/smo");
    return async (data, gamma) => predict(await trainSvm(data, { gamma }), data.vectors);
  },
  async "libsvm-js"() {
    // Its loader would fetch the .wasm file by path, which fails in Node.
    globalThis.fetch = undefined;
    const SVM = await (await import("libsvm-js/wasm.js")).default;
    return ({ vectors, labels }, gamma) => {
      const svm = new SVM({ gamma, cost: 1, quiet: true });
      svm.train(vectors, labels);
      return svm.predict(vectors);
    };
  },
};

async function measure(library, path) {
  const data = JSON.parse(readFileSync(path, "utf8"));
  const marks = [performance.now()];
  const work = await LIBRARIES[library]();
  for (let call = 0; call < 2; call++) {
    marks.push(performance.now());
    await work(data, 1 / data.vectors[0].length);
  }
  marks.push(performance.now());
  console.log(
    JSON.stringify({
      import: marks[1] - marks[0],
      "first call": marks[2] - marks[1],
      both: marks[2] - marks[0],
      "second call": marks[3] - marks[2],
    }),
  );
}

async function compare(name) {
  const { load, scratch, toArrays } = await import("./datasets.js");
  const { vectors, labels } = await load(name);
  writeFileSync(scratch("json"), JSON.stringify({ vectors: toArrays(vectors), labels }));
  const medians = (library) => {
    const once = () =>
      JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), library, scratch("json")]));
    const runs = Array.from({ length: RUNS }, once);
    return Object.fromEntries(
      Object.keys(runs[0]).map((key) => [
        key,
        brief(runs.map((run) => run[key]).sort((a, b) => a - b)[RUNS >> 1]),
      ]),
    );
  };
  console.log(`${name}, in ms`);
  console.table(Object.fromEntries(Object.keys(LIBRARIES).map((library) => [library, medians(library)])));
}

if (process.argv[2]) await measure(...process.argv.slice(2));
else for (const name of ["heart_scale", "svmguide1"]) await compare(name);
