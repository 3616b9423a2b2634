import type { FeatureKind } from "./kind.js";

const LAYOUT = { cell: 1, channels: 1, margin: 0, context: 0, colour: false };

/** A cell is one grey level. */
export const pixels: FeatureKind<"pixels"> = {
  layout: () => LAYOUT,
  mirror: [0],
  createWriter: ({ wasm }) => ({
    write: ({ address }, { width, height }, target) => wasm.pixelCells(target, address, width * height),
  }),
};
