import type { RegionOptions } from "@svmface/train";

/** Every setting of the mouth model. They were chosen by holding out quarters of the training faces. */
export const MOUTH_OPTIONS: RegionOptions = {
  kernel: "parts",
  cells: { columns: 10, rows: 10 },
  variation: { mirror: true, shift: 0.09, scale: 0.12, rotation: 5 },
  looks: 32,
  lln: 0,
  misalignment: { shift: 0.14, scale: 0.1, rotation: 6 },
  seed: 0,
};
