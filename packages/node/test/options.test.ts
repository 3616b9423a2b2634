import { expect, test } from "vitest";
import * as node from "../src/index.js";

test.for([
  ["checkOutputs", [[]]],
  ["connectQueue", [""]],
  ["createThreads", []],
  ["detectFiles", [[], []]],
  ["listImages", [""]],
  ["openVideo", [""]],
  ["readImage", [""]],
  ["readLabels", [""]],
  ["redactFiles", [[], []]],
  ["renderReport", []],
  ["serveQueue", [""]],
  ["writeModel", ["", {}]],
  ["writeVideo", ["", []]],
])("%s refuses an unknown option", async ([name, args]) => {
  const call = async () => (await { ...node }[name](...args, { misspelt: 1 })).next?.();
  await expect(call()).rejects.toThrow('There is no option "misspelt"');
});
