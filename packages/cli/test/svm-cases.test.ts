import { existsSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { needsShared } from "../../tooling/needs.js";
import { at, svmface, write } from "./svm-command.js";

const caseAt = (context, name) => needsShared(context, `cases/csv/${name}.csv`);

test.for([
  ["wavelengths", "variety", 20],
  ["hash-labels", "label", 4],
  ["sep-line", "label", 4],
  ["trailing-comma", "label", 4],
])("%s.csv has the label %s and %i rows", async ([name, label, rows], context) => {
  const data = caseAt(context, name);
  expect((await svmface("train", data, at("model"))).notes).toContain(
    `The labels are the column "${label}".`,
  );
  expect((await svmface("predict", data, at("model"), at(`${name}.out`))).printed).toContain(`/${rows})`);
});

test.for([
  ["x-y-group", "with --label"],
  ["thousands", "ambiguous: its mark may group thousands, so say which is decimal with --decimal"],
  ["windows-1252", "encoding is not UTF-8"],
])("%s.csv is refused with its cause", async ([name, message], context) => {
  await expect(svmface("train", caseAt(context, name), at("model"))).rejects.toThrow(message);
});

test("rows without labels get predictions", async (context) => {
  await svmface("train", "--scale", "standard", "-c", "10", caseAt(context, "flowers"), at("model"));
  await svmface("predict", caseAt(context, "flowers-unlabelled"), at("model"), at("flowers.out"));
  expect(readFileSync(at("flowers.out"), "utf8")).toBe("setosa\n");
});

test("a model does not replace a test set, nor predictions a note, unless forced", async () => {
  const [train, other] = [write("train.txt", "1 1:1\n-1 1:-1\n"), write("test.txt", "1 1:2\n")];
  await expect(svmface("train", train, other)).rejects.toThrow("--force");
  await svmface("train", train, at("model"));
  await expect(svmface("predict", train, at("model"), other)).rejects.toThrow("--force");
  expect(readFileSync(other, "utf8")).toBe("1 1:2\n");
  await svmface("train", "--force", train, other);
  expect(readFileSync(other, "utf8")).toMatch(/^svm_type/);
  await expect(svmface("train", "--force", train, train)).rejects.toThrow("also an input");
});

test("a column's name cannot steer the terminal", async () => {
  const { notes } = await svmface("train", write("odd.csv", "a,\x1b[2Jb\n1,x\n2,y\n"), at("odd.smo"));
  expect(notes).toContain("\\u001b[2Jb");
  expect(existsSync(at("odd.smo"))).toBe(true);
});

test("a model that is read in pieces predicts as one that is read whole", async () => {
  const lineOf = (row) =>
    `${(row * 7) % 300} 1:${Math.sin(row % 300) + row / 1e4} 2:${Math.cos(3 * (row % 300))}\n`;
  const data = write("many.txt", Array.from({ length: 1200 }, (_, row) => lineOf(row)).join(""));
  const predictionsBy = async (name) => {
    await svmface("train", "-q", "-g", "50", "-c", "0.7123456789012345", data, at(name));
    await svmface("predict", data, at(name), at(`${name}.out`));
    return readFileSync(at(`${name}.out`), "utf8");
  };
  const predictions = await predictionsBy("many.model");
  expect(statSync(at("many.model")).size).toBeGreaterThan(2 ** 22);
  expect(predictions).toBe(await predictionsBy("many.smo"));
  expect(new Set(predictions.split("\n")).size).toBeGreaterThan(250);
  const cut = write("cut.model", readFileSync(at("many.model")).subarray(0, -9));
  await expect(svmface("predict", data, cut, at("cut.out"))).rejects.toThrow(/^Cannot read .*cut short/);
});
