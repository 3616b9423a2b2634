import { checkOptions, demandCount, demandPositive } from "@svmface/checks";
import { expect, test } from "vitest";

test("an unknown option is named beside the known ones", () => {
  expect(() => checkOptions({ minsize: 9 }, ["minSize", "maxSize"])).toThrow(
    'There is no option "minsize": the options are minSize, maxSize.',
  );
  expect(() => checkOptions({ minSize: undefined }, ["minSize"])).not.toThrow();
});

test.for([10, null, "fast", [1]])("%j is no object of options", (options) => {
  expect(() => checkOptions(options, ["size"])).toThrow("must be an object of size");
});

test("numbers that are not numbers are refused", () => {
  expect(() => demandCount("size", "3")).toThrow('size is "3", but must be a whole number of at least 1.');
  expect(() => demandPositive("C", Number.NaN)).toThrow("C is NaN, but must be a finite number above 0.");
});
