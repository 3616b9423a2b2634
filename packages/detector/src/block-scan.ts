// The sliding window for a cascade of Haar-like vectors. It has the scales of a pyramid, but enlarges the vectors instead.
import { renderView } from "@svmface/image/internal";
import { blockStages, scanBlocks } from "@svmface/rsv-cascade/internal";
import type { Frame } from "./frame.js";
import { type Candidate, pointFrom, viewAround } from "./pose.js";
import type { Search } from "./scan.js";
import { rescore } from "./verify.js";

/** Whether a search is one for `blockCandidates`. */
export const hasBlocks = ({ scan }: Search): boolean => blockStages(scan.cascade).length > 0;

/** The accepted windows of the frame, turned by `roll` radians. Upright ones lie wholly within the image. */
export function blockCandidates(frame: Frame, { scan, minSize, maxSize }: Search, roll: number): Candidate[] {
  const { cascade, stride, scaleStep, objectSize } = scan;
  const { workspace, octaves } = frame;
  const [cos, sin] = [Math.abs(Math.cos(roll)), Math.abs(Math.sin(roll))];
  const width = Math.round(cos * frame.width + sin * frame.height);
  const height = Math.round(sin * frame.width + cos * frame.height);
  const centre = { x: frame.width / 2, y: frame.height / 2, size: 1, roll };

  const levelOf = (scale: number) => Math.round(Math.log(scale) / Math.log(scaleStep));
  const largest = Math.min(maxSize / objectSize, width / cascade.shape.columns, height / cascade.shape.rows);
  const scales: number[] = [];
  for (let level = levelOf(minSize / objectSize); level <= levelOf(largest); level++) {
    scales.push(scaleStep ** level);
  }
  const grids = workspace.scoped(() => {
    const { address } = renderView(workspace, octaves, viewAround(centre, 1, width, height));
    const data = workspace.view(Uint8Array, address, width * height);
    return scanBlocks(cascade, { data, width, height }, { scales, stride });
  });

  const stages = blockStages(cascade).length;
  const candidates: Candidate[] = [];
  for (const { scale, step, across, scores, depths, ...window } of grids) {
    for (let at = depths.indexOf(stages); at >= 0; at = depths.indexOf(stages, at + 1)) {
      const right = (at % across) * step + (window.width - width) / 2;
      const down = Math.floor(at / across) * step + (window.height - height) / 2;
      const { x, y } = pointFrom(centre, right, down);
      if (x < 0 || y < 0 || x > frame.width || y > frame.height) continue;
      candidates.push({ x, y, size: objectSize * scale, roll, stretch: 0, score: scores[at], landmarks: [] });
    }
  }
  // Dense stages and read-outs need pixels, so for them the few survivors are resampled and judged afresh.
  const finished = stages === cascade.stages.length && cascade.readouts.length === 0;
  return finished ? candidates : rescore(frame, scan, candidates, 0);
}
