import type { FeatureKind } from "./kind.js";

const LAYOUT = { cell: 4, channels: 8, margin: 3, context: 1, colour: false };

/** Added to the contrast that divides a cell: about that of a rise of one grey level. It keeps noise from looking sharp. */
const CONTRAST_FLOOR = 256;

/** A cell holds the edge strength of 4×4 pixels in eight directions, which go clockwise from east. */
export const gradients: FeatureKind<"gradients"> = {
  layout: () => LAYOUT,
  mirror: [4, 3, 2, 1, 0, 7, 6, 5],
  createWriter: (workspace) => ({
    write({ address }, { width, height }, target) {
      const { top } = workspace;
      const scratch = workspace.allocate((width + 8) * (200 + 4 * height));
      workspace.wasm.gradientCells(target, address, width, height, CONTRAST_FLOOR, scratch);
      workspace.top = top;
    },
  }),
};
