// What LIBSVM's users rely on besides training and predicting.
import { readFileSync } from "node:fs";
import { formatLibsvmData } from "@svmface/smo";
import { expect, test } from "vitest";
import { clouds, largestDifference } from "../../smo/test/data.js";
import { needsProgram } from "../../tooling/needs.js";
import { at, libsvm, numbersIn, svmface, valuesOf, write } from "./svm-command.js";

const [ours, theirs, output, theirOutput] = ["ours.model", "theirs.model", "output", "theirs.out"].map(at);
const three = clouds(90, [3, 1, 2], { spread: 1 });
const data = write("three", formatLibsvmData(three));
const unseen = clouds(60, [3, 1, 2], { spread: 1, seed: 1 });
const predictions = (path = output) => numbersIn(readFileSync(path, "utf8"));

/** Each program must read the other's model, and all must predict alike. */
async function expectSamePredictions(rows, ...flags) {
  libsvm("predict", ...flags, rows, theirs, theirOutput);
  const expected = predictions(theirOutput);
  libsvm("predict", ...flags, rows, ours, theirOutput);
  expect(largestDifference(expected, predictions(theirOutput))).toBeLessThan(0.01);
  for (const model of [ours, theirs]) {
    await svmface("predict", ...flags, rows, model, output);
    expect(largestDifference(expected, predictions())).toBeLessThan(0.01);
  }
}

test.for([
  ["-s 0 -n 7 -p -1 -d -2 -w9 2", "nu"],
  ["-s 0 -t 0 -g -1 -w1 3", "nu"],
  ["-s 1 -c -1", "C"],
  ["-s 3 -n 0", "nu"],
  ["-s 4 -p -1", "epsilon"],
])("with %s, it prints LIBSVM's %s", async ([line, name], context) => {
  needsProgram(context, "svm-train");
  const flags = [...line.split(" "), "-e", "1e-6"];
  // LIBSVM 3.24 refuses these two even where they are not used; later versions do not.
  const accepted = flags
    .join(" ")
    .replace(/ -[dg] -\d/, "")
    .split(" ");
  const expected = valuesOf(libsvm("train", ...accepted, data, theirs), name);
  const actual = valuesOf((await svmface("train", ...flags, data, ours)).printed, name);
  expect(actual).toHaveLength(expected.length);
  expect(expected.length).toBeGreaterThan(0);
  expect(largestDifference(actual, expected)).toBeLessThan(2e-3);
});

test.for(["0", "3"])("a precomputed kernel gives LIBSVM's results, with -s %s", async (type, context) => {
  needsProgram(context, "svm-train");
  const linesOf = ({ vectors, labels }) =>
    vectors.map((x, i) => {
      const values = three.vectors.map(
        (z, j) => `${j + 1}:${(1 + x.reduce((sum, v, k) => sum + (v * z[k]) / 4, 0)) ** 2}`,
      );
      return `${labels[i]} 0:${i + 1} ${values.join(" ")}\n`;
    });
  // Some of the rows, in another order, as after a split.
  const some = write("kernel", linesOf(three).slice(10).reverse().join(""));
  const flags = ["-t", "4", "-s", type, "-e", "1e-6"];
  libsvm("train", ...flags, some, theirs);
  await svmface("train", ...flags, some, ours);
  await expectSamePredictions(write("kernel.t", linesOf(unseen).join("")));
  expect((await svmface("train", ...flags, "-v", "3", some)).printed).toContain("Cross Validation");
});

test("data of one class gives a model of one class", async (context) => {
  needsProgram(context, "svm-train");
  const single = write("single", "4 1:1\n4 1:2\n4 2:1\n");
  libsvm("train", single, theirs);
  expect((await svmface("train", single, ours)).notes).toContain("the same label");
  await expectSamePredictions(data);
  expect(new Set(predictions())).toEqual(new Set([4]));
  expect((await svmface("train", "-v", "2", single)).printed).toContain("100%");
});

test("a regression's -b 1 gives the scale of its errors", async (context) => {
  needsProgram(context, "svm-train");
  const flags = ["-s", "3", "-b", "1"];
  const [expected] = valuesOf(libsvm("train", ...flags, data, theirs), "sigma");
  const [sigma] = valuesOf((await svmface("train", ...flags, data, ours)).printed, "sigma");
  expect(Math.abs(sigma / expected - 1)).toBeLessThan(0.15);
  expect(valuesOf(libsvm("predict", "-b", "1", data, ours, theirOutput), "sigma")).toEqual([sigma]);
  expect(valuesOf((await svmface("predict", "-b", "1", data, theirs, output)).printed, "sigma")).toEqual([
    expected,
  ]);
  await expectSamePredictions(data, "-b", "1");
});

const wide = write(
  "wide",
  formatLibsvmData({ ...three, vectors: three.vectors.map(([a, b, c], i) => [100 * a, 7, i % 2 && b, c]) }),
);
const cellsIn = (text) => numbersIn(text.replaceAll(":", " "));

test.for(["", "-l 0 -u 2 -y -1 1"])(
  "scale %s writes and reads the files of svm-scale",
  async (line, context) => {
    needsProgram(context, "svm-scale");
    const flags = line.split(" ").filter(Boolean);
    const expected = cellsIn(libsvm("scale", ...flags, "-s", at("theirs.range"), wide));
    const outputs = [
      (await svmface("scale", ...flags, "-s", at("ours.range"), wide)).printed,
      (await svmface("scale", "-r", at("theirs.range"), wide)).printed,
      libsvm("scale", "-r", at("ours.range"), wide),
    ];
    for (const cells of outputs.map(cellsIn)) {
      expect(cells).toHaveLength(expected.length);
      expect(largestDifference(cells, expected)).toBeLessThan(1e-5);
    }
  },
);

test("a range file scales the rows for LIBSVM's model, and for training", async (context) => {
  needsProgram(context, "svm-scale");
  const scaled = write("scaled", libsvm("scale", "-l", "0", "-s", at("range"), wide));
  libsvm("train", "-c", "10", scaled, theirs);
  libsvm("predict", scaled, theirs, theirOutput);
  const expected = predictions(theirOutput);
  await svmface("predict", "--range", at("range"), wide, theirs, output);
  expect(predictions()).toEqual(expected);
  const { notes } = await svmface("train", "-c", "10", "--range", at("range"), wide, ours);
  expect(notes).toContain("own format");
  await svmface("predict", wide, ours, output);
  expect(predictions()).toEqual(expected);
});

test("the best flags of a grid give its best score", async () => {
  const { printed } = await svmface("grid", "--scale", "range", "-c", "1,10", wide);
  expect(printed.split("\n")).toHaveLength(13);
  const [, score, flags] = /Best accuracy = (\S+), with: (.*)/.exec(printed);
  expect(flags).toMatch(/^--scale range -c \d+ -g /);
  const [accuracy] = valuesOf(
    (await svmface("train", ...flags.split(" "), "-v", "5", wide)).printed,
    "Accuracy",
  );
  expect(accuracy).toBeCloseTo(100 * score, 2);
});
