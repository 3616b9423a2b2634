import { wrapRows } from "@svmface/kernel";
import fc from "fast-check";
import ndarray from "ndarray";
import { expect, test } from "vitest";

const axes = (values) => fc.tuple(fc.option(values), fc.option(values));
const small = fc.integer({ min: -1, max: 2 });
const views = fc.oneof(
  fc.tuple(fc.constantFrom("lo", "hi"), axes(small)),
  fc.tuple(fc.constant("step"), axes(fc.constantFrom(-2, -1, 1, 3))),
  fc.tuple(fc.constant("transpose"), fc.constantFrom([], [1, 0])),
);

const describe = ({ shape, stride, offset, dtype, size, dimension }) =>
  JSON.stringify({ shape, stride, offset, dtype, size, dimension });

test("rows behave as the ndarray package's own arrays do", () => {
  const types = fc.constantFrom(Uint8Array, Float32Array, Float64Array);
  fc.assert(
    fc.property(types, fc.array(views, { maxLength: 3 }), axes(small), (type, calls, places) => {
      const data = type.from({ length: 35 }, (_, i) => i);
      const [ours, theirs] = [wrapRows(data, 7), ndarray(data.slice(), [5, 7])].map((start) =>
        calls.reduce((view, [name, values]) => view[name](...values), start),
      );
      expect([describe(ours), ours.order, ours.get(0, 1)]).toEqual([
        describe(theirs),
        theirs.order,
        theirs.get(0, 1),
      ]);
      const picks = [ours, theirs].map((view) => view.pick(...places));
      expect(describe(picks[0])).toBe(describe(picks[1]));
      for (const view of picks) view.set(...view.shape.map(() => 1), 99);
      expect(ours.data).toEqual(theirs.data);
    }),
  );
});
