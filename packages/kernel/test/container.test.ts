import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeContainer, encodeContainer } from "../src/container.js";

const format = { kind: "thing", version: 2 };
const saved = encodeContainer(format, { weights: Float32Array.of(1.5, -2.25), name: "é" });

test("plain data comes back whole", () => {
  const steps = fc
    .array(fc.integer({ min: -9000, max: 9000 }))
    .map((values) => Float32Array.from(values, (n) => 3 * n));
  const halves = fc
    .array(fc.integer({ min: -99, max: 99 }))
    .map((values) => Float32Array.from(values, (n) => n / 2));
  const floats = fc.float32Array().map((values) => values.map((value) => value + 0));
  const array = fc.oneof(steps, halves, floats, fc.float64Array(), fc.int32Array(), fc.uint8Array());
  const number = fc.constantFrom(0.1, -Infinity, Infinity);
  fc.assert(
    fc.property(fc.record({ arrays: fc.array(array), number, text: fc.string() }), (value) => {
      expect(decodeContainer(format, Buffer.from(encodeContainer(format, value)))).toEqual({
        version: 2,
        value,
      });
    }),
  );
});

test("any changed byte and any cut is noticed", () => {
  for (let at = 0; at < saved.length; at++) {
    expect(() => decodeContainer(format, saved.with(at, saved[at] ^ 16))).toThrow(
      /damaged|not an svmface model/,
    );
    expect(() => decodeContainer(format, saved.subarray(0, at))).toThrow(/damaged|not an svmface model/);
  }
});

test("another kind and a newer version are named", () => {
  expect(() => decodeContainer({ kind: "other", version: 2 }, saved)).toThrow('kind "thing", not "other"');
  expect(() => decodeContainer({ kind: "thing", version: 1 }, saved)).toThrow(
    "version 2, but this release reads up to 1",
  );
});
