import { execFileSync, spawn } from "node:child_process";
import { readFileSync, statSync, symlinkSync } from "node:fs";
import { text } from "node:stream/consumers";
import { formatLibsvmData } from "@svmface/smo";
import { expect, test } from "vitest";
import { agreement, clouds, largestDifference } from "../../smo/test/data.js";
import { needsProgram, needsShared } from "../../tooling/needs.js";
import { at, libsvm, numbersIn, svmface as run, valuesOf, write } from "./svm-command.js";

const [ours, theirs, output, theirOutput] = ["ours.model", "theirs.model", "output", "theirs.out"].map(at);
const svmface = async (...args) => (await run(...args)).printed;

/** Trains with both programs, and predicts with both on each model. */
async function compare(data, flags) {
  const logs = [await svmface("train", ...flags, data, ours), libsvm("train", ...flags, data, theirs)];
  const [objectives, expected] = logs.map((log) => valuesOf(log, "obj"));
  expect(objectives).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) expect(Math.abs(objectives[i] / value - 1)).toBeLessThan(1e-4);
  expect(largestDifference(...logs.map((log) => valuesOf(log, "rho")))).toBeLessThan(0.02);

  const regression = /-s [34]/.test(flags.join(" "));
  const results = [];
  for (const model of [ours, theirs]) {
    const summary = libsvm("predict", data, model, theirOutput);
    const reference = numbersIn(readFileSync(theirOutput, "utf8"));
    const own = await svmface("predict", data, model, output);
    expect(largestDifference(numbersIn(readFileSync(output, "utf8")), reference)).toBeLessThan(1e-4);
    expect(own.replace(/\d/g, "").trim()).toBe(summary.replace(/\d/g, "").trim());
    expect(largestDifference(numbersIn(own), numbersIn(summary))).toBeLessThan(1e-4);
    results.push(reference);
  }
  if (regression) expect(largestDifference(...results)).toBeLessThan(0.01);
  else expect(agreement(...results)).toBeGreaterThanOrEqual(0.999);
}

const formulations = [0, 1, 2, 3, 4].flatMap((type) =>
  [0, 1, 2].map((kernel) => `heart_scale -s ${type} -t ${kernel} -e 1e-5`),
);
test.for([
  ...formulations,
  "heart_scale -c 1e5",
  "heart_scale -w-1 3 -w1 0.5 -h 0",
  "svmguide1",
  "svmguide2 -g 50",
  "a1a -m 1",
])("agrees with LIBSVM on %s", async (job, context) => {
  needsProgram(context, "svm-train");
  const [name, ...flags] = job.split(" ");
  const data = needsShared(context, `data/libsvm/${name}`);
  // A one-class SVM has training rows on its very boundary, whose side rounding decides.
  if (flags[1] !== "2" || flags[0] !== "-s") return compare(data, flags);
  const objectives = [
    await svmface("train", ...flags, data, ours),
    libsvm("train", ...flags, data, theirs),
  ].map((log) => valuesOf(log, "obj")[0]);
  expect(objectives[0] / objectives[1]).toBeCloseTo(1, 4);
  const unseen = write("unseen", formatLibsvmData(clouds(1000, [1, -1], { columns: 13 })));
  libsvm("predict", unseen, ours, theirOutput);
  const reference = numbersIn(readFileSync(theirOutput, "utf8"));
  await svmface("predict", unseen, theirs, output);
  expect(agreement(numbersIn(readFileSync(output, "utf8")), reference)).toBeGreaterThanOrEqual(0.999);
});

const classes = Array.from({ length: 20 }, (_, i) => ((i * 7) % 20) - 3);

test.for([0, 1])("agrees with LIBSVM on 20 classes, with indices from %i", async (firstIndex, context) => {
  needsProgram(context, "svm-train");
  await compare(write("twenty", formatLibsvmData(clouds(1000, classes), { firstIndex })), [
    "-t",
    `${2 * firstIndex}`,
    "-e",
    "1e-6",
  ]);
});

test("gives LIBSVM's probabilities, from its models and from ours", async (context) => {
  needsProgram(context, "svm-train");
  const data = write("four", formatLibsvmData(clouds(200, [5, 2, 9, 1])));
  await svmface("train", "-b", "1", data, ours);
  libsvm("train", "-b", "1", data, theirs);
  for (const model of [ours, theirs]) {
    libsvm("predict", "-b", "1", data, model, theirOutput);
    const reference = readFileSync(theirOutput, "utf8");
    await svmface("predict", "-b", "1", data, model, output);
    expect(readFileSync(output, "utf8")).toMatch(/^labels 5 2 9 1\n/);
    expect(largestDifference(numbersIn(readFileSync(output, "utf8")), numbersIn(reference))).toBeLessThan(
      0.005,
    );
  }
});

const table = write("pets.csv", "size,legs,kind\n1,4,cat\n2,4,cat\n1,0,eel\n2,0,eel\n");
const tiny = write("tiny", "1 1:1\n-1 1:-1\n1 1:2\n-1 1:-2\n");

test("a table with named classes trains into the own format, and cross-validates", async () => {
  const [model, output] = ["pets.smo", "pets.out"].map((name) => at(name));
  expect(await svmface("train", "-q", table, model)).toBe("");
  expect(await svmface("predict", table, model, output)).toBe("Accuracy = 100% (4/4) (classification)\n");
  expect(readFileSync(output, "utf8")).toBe("cat\ncat\neel\neel\n");
  expect(await svmface("train", "-v", "2", table)).toBe("Cross Validation Accuracy = 100%\n");
});

test.for(["named.smo", "named.model"])("%s finds a table's columns by name", async (name) => {
  const model = at(name);
  await svmface("train", write("a.csv", "up,down 0:1,y\n1,0,1\n2,0,1\n0,1,2\n0,2,2\n"), model);
  await svmface("predict", write("b.csv", "id,Y,Down 0:1,UP\n7,1,0,2\n8,2,2,0\n"), model, output);
  expect(readFileSync(output, "utf8")).toBe("1\n2\n");
  const renamed = write("c.csv", "up,left,y\n1,0,1\n");
  await expect(svmface("predict", renamed, model, output)).rejects.toThrow('lacks the column "down 0:1"');
});

test("LIBSVM reads a model that holds its columns' names", async (context) => {
  needsProgram(context, "svm-predict");
  await svmface("train", write("a.csv", "x: é,y\n1,1\n-1,-1\n"), ours);
  expect(readFileSync(ours, "utf8")).toContain("x: é");
  execFileSync("svm-predict", [tiny, ours, output]);
  expect(readFileSync(output, "utf8")).toBe("1\n-1\n1\n-1\n");
});

test("an output never replaces an input", async () => {
  const link = at("link");
  symlinkSync(tiny, link);
  await expect(svmface("train", tiny, link)).rejects.toThrow("also an input");
  await svmface("train", tiny, ours);
  await expect(svmface("predict", tiny, ours, ours)).rejects.toThrow("also an input");
  expect(readFileSync(tiny, "utf8")).toMatch(/^1 1:1/);
});

test("an output may be a pipe", async (context) => {
  needsProgram(context, "mkfifo");
  const pipe = at("pipe");
  execFileSync("mkfifo", [pipe]);
  await svmface("train", tiny, ours);
  const received = text(spawn("cat", [pipe], { timeout: 20_000 }).stdout);
  await svmface("predict", tiny, ours, pipe);
  expect(statSync(pipe).isFIFO()).toBe(true);
  expect(await received).toBe("1\n-1\n1\n-1\n");
});

test.for([
  [["train", "-x", "1", tiny, ours], "There is no option -x"],
  [["train", "-c", tiny, ours], "-c needs a number"],
  [["train", "-t", "4", tiny, ours], "needs 0:N"],
  [["train", "-c", "-1", tiny, ours], "C is -1"],
  [["train", write("values", "0.5 1:1\n2 1:2\n"), ours], "use -s 3 to predict values"],
  [["train", at("absent"), ours], "no such file"],
  [["train", write("empty", ""), ours], "holds no examples"],
  [["predict", tiny, tiny, output], "not a LIBSVM model"],
  [["fit"], "Expected svm train|predict|"],
])("a mistake is named: %$", async ([args, message]) => {
  await expect(svmface(...args)).rejects.toThrow(message);
});

test("reduce writes a smaller model, says how well it agrees, and keeps its input", async () => {
  const rows = Array.from({ length: 600 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
  const data = write("rings", rows.map(([x, y]) => `${Math.round(x + y * y)} 1:${x} 2:${y}\n`).join(""));
  await svmface("train", "-b", "1", data, at("rings.model"));
  const printed = await svmface("reduce", "--size", "16", at("rings.model"), at("rings.small"), data);
  expect(printed).toMatch(
    /^Total nSV = 16, from \d{3}\nAgreement = (9[89]|100)[.\d]*% of the predictions\n$/,
  );
  const accuracyOf = async (model) =>
    valuesOf(await svmface("predict", "-b", "1", data, at(model), at("rings.out")), "Accuracy")[0];
  expect(await accuracyOf("rings.small")).toBeGreaterThan((await accuracyOf("rings.model")) - 1);
  await expect(svmface("reduce", at("rings.model"), at("rings.model"))).rejects.toThrow(/input/);
});
