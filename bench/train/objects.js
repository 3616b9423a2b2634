// `svmface train` with no options on four public sets, under the reference scorer: node bench/train/objects.js [SET[:SEED]...]
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createDetector } from "@svmface/detector";
import { listImages, readModel } from "@svmface/node";
import sharp from "sharp";
import { shared } from "../../packages/tooling/needs.js";
import { brief } from "../timing.js";

const { scoreObjects } = await import(pathToFileURL(shared("tools/score-objects.mjs")));
const svmface = (...words) =>
  execFileSync(process.execPath, [...process.execArgv, "packages/cli/bin/svmface.js", ...words], {
    stdio: "pipe",
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });

/** The mean over the photos, stretched to 640×480, of the least of three times. */
async function millisecondsOf(model, folder) {
  const { detect } = createDetector(await readModel(model));
  const times = [];
  for (const file of await listImages(folder)) {
    const data = await sharp(file).resize(640, 480, { fit: "fill" }).raw().toBuffer();
    const once = () => {
      const start = performance.now();
      detect({ data, width: 640, height: 480 });
      return performance.now() - start;
    };
    times.push(Math.min(once(), once(), once()));
  }
  return times.reduce((sum, time) => sum + time) / times.length;
}

mkdirSync("out", { recursive: true });
const asked = process.argv.slice(2);
for (const job of asked.length > 0 ? asked : ["cards", "cells", "people", "plates"]) {
  const [set, only] = job.split(":");
  const [training, test] = ["train", "test"].map((part) => shared(`data/objects/${set}/${part}`));
  for (const seed of only ? [only] : ["1", "2", "3"]) {
    const model = `out/${set}-${seed}.svmf`;
    const start = performance.now();
    console.error(svmface("train", training, "--out", model, "--seed", seed));
    const seconds = (performance.now() - start) / 1000;
    const found = (...options) =>
      svmface("detect", test, "--model", model, "--json", ...options)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    const truth = JSON.parse(readFileSync(`${test}/annotations.json`, "utf8"));
    const { ap, f1, bestF1 } = scoreObjects(truth, found("--threshold", "0"), found()).mean;
    const figures = {
      "mean AP": ap,
      F1: f1,
      "best F1": bestF1,
      seconds,
      "ms/photo": await millisecondsOf(model, test),
    };
    console.log(
      `${set}, seed ${seed}:`,
      Object.entries(figures)
        .map(([name, value]) => `${name} ${brief(value)}`)
        .join(", "),
    );
  }
}
