// The first training of a fresh process, on 1,500 rows of letter, beside scikit-learn's: see scikit.js.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { trainSvm } from "@svmface/smo";
import { brief } from "../timing.js";
import { once } from "./processor.js";
import { KINDS, scikit } from "./scikit.js";

const OPTIONS = { C: 10, gamma: 1 / 16 };
const RUNS = Number(process.env.RUNS ?? 7);

if (process.argv[2]) {
  const data = JSON.parse(readFileSync(process.argv[2], "utf8"));
  const start = performance.now();
  const { seconds } = await once(() => trainSvm(data, OPTIONS));
  console.log(JSON.stringify([seconds, (performance.now() - start) / 1000]));
} else {
  const { loadCopies, scratch, toArrays } = await import("./datasets.js");
  const { vectors, labels, path } = await loadCopies("letter1500");
  writeFileSync(scratch("json"), JSON.stringify({ vectors: toArrays(vectors), labels }));
  // The rivals take turns, so that a busy moment does not fall on one alone.
  const rounds = Array.from({ length: RUNS }, () => ({
    ours: JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), scratch("json")])),
    peers: KINDS.map((kind) => scikit(kind, path, "first", OPTIONS)[0]),
  }));
  const [processor, clock] = [0, 1].map((i) => Math.min(...rounds.map(({ ours }) => ours[i])));
  console.log(
    `svmface: ${brief(processor)} s with the compiler's threads, and ${brief(clock)} s by the clock`,
  );
  for (const [k, kind] of KINDS.entries()) {
    const seconds = Math.min(...rounds.map(({ peers }) => peers[k]));
    console.log(
      `scikit-learn, ${kind}: ${brief(seconds)} s (${brief(seconds / processor)}×, ${brief(seconds / clock)}×)`,
    );
  }
}
