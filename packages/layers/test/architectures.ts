import { gridsOf } from "@svmface/image/internal";
import fc from "fast-check";

export const layer = (size, stride, padding, outputs, shortcut = false) => ({
  size,
  stride,
  padding,
  outputs,
  shortcut,
});

/** Small architectures with every sort of layer. */
export const architectures = fc
  .record({
    side: fc.constantFrom(8, 10, 14),
    colour: fc.boolean(),
    width: fc.constantFrom(8, 16),
    middle: fc.array(fc.constantFrom("halving", "residual", "pointwise"), { maxLength: 2 }),
  })
  .map(({ side, colour, width, middle }) => {
    const sorts = {
      halving: layer(3, 2, 1, width),
      residual: layer(3, 1, 1, width, true),
      pointwise: layer(1, 1, 0, width),
    };
    const layers = [layer(2, 1, 0, width), ...middle.map((sort) => sorts[sort])];
    return {
      side,
      colour,
      layers: [...layers, layer(gridsOf({ side, colour, layers }).at(-1).side, 1, 0, 8)],
    };
  });
