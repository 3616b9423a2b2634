// Where each stage of the scan rejects: Figure 4 of Rätsch, Romdhani and Vetter (2004).
import type { DetectOptions, Image, Model } from "@svmface/detector";
import { type Engine, scanWindows, sizesFor } from "@svmface/detector/engine";

export interface Rejections {
  readonly columns: number;
  readonly rows: number;
  /** For each tile of the image, the most stages that a window centred there passed, at any scale. */
  readonly depths: Uint16Array;
  /** How many windows passed no stage, one stage, and so on up to all. */
  readonly counts: number[];
}

/** Runs the upright scan alone, and notes how far each window gets. */
export function traceRejections(
  engine: Engine,
  model: Pick<Model, "scan" | "defaults">,
  image: Image,
  options: DetectOptions,
): Rejections {
  return engine(image, (frame) => {
    const search = { scan: model.scan, ...sizesFor(model, frame, options) };
    // A tile is a little larger than the smallest windows' step, so that each holds a centre.
    const tile = Math.max(search.minSize / 4.5, Math.max(frame.width, frame.height) / 200);
    const [columns, rows] = [frame.width, frame.height].map((side) => Math.ceil(side / tile));
    const depths = new Uint16Array(columns * rows);
    const counts = new Array(model.scan.cascade.stages.length + 1).fill(0);
    scanWindows(frame, [search], 0, (band) =>
      band.depths.forEach((depth, window) => {
        counts[depth]++;
        if (depth === 0) return;
        const { x, y } = band.poseOf(window);
        if (x < 0 || y < 0 || x >= frame.width || y >= frame.height) return;
        const at = Math.floor((y / frame.height) * rows) * columns + Math.floor((x / frame.width) * columns);
        depths[at] = Math.max(depths[at], depth);
      }),
    );
    return { columns, rows, depths, counts };
  });
}
