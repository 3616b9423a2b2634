import { readLabels } from "@svmface/node";
import type { LabelledPhoto } from "@svmface/train";
import { createStatus } from "./status.js";

/** Reads labels, and shows the progress and any warnings. Of a data set's root, it takes one `split`. */
export function readLabelsAloud(path: string, split: "train" | "val"): Promise<LabelledPhoto[]> {
  const status = createStatus();
  return readLabels(path, { split, onWarning: status.warn, onProgress: status.show }).finally(status.clear);
}
