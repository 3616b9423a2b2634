import type { Aligner, ImageRegion } from "@svmface/detector";
import { adjustRegion } from "@svmface/detector/internal";
import { createRandom, type Rows, stackRows, type TaskOptions, toRows } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { type Cells, lookAt, type RegionExample } from "./looks.js";
import { trainSummedMachine } from "./machines.js";

/** The deviations of the regions that will be given, from where they should be. */
export interface Misalignment {
  /** Along each axis, as a share of the region's side. */
  readonly shift: number;
  /** As a share of its size. */
  readonly scale: number;
  /** In degrees. */
  readonly rotation: number;
}

const ZOOM = 1.5;
const PASSES = 4;
const LOOKS = { perExample: 40, least: 8000 };
/** The stage has nothing to learn, as its classes are the same, so the read-outs count for far more. */
const TUNING = { vectors: 12, hinges: 15, steps: 8000, readoutWeight: 5 };

/** The adjustment that undoes another. */
function undo([right, down, growth, turn]: number[], { width, height }: ImageRegion): number[] {
  const [x, y] = [-right * width, -down * height].map((length) => length / Math.exp(growth));
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return [(cos * x + sin * y) / width, (cos * y - sin * x) / height, -growth, -turn];
}

/** Learns to lead a misplaced region back to where the examples have it. */
export async function trainAligner(
  examples: readonly RegionExample[],
  cells: Cells,
  { shift, scale, rotation }: Misalignment,
  { mirror, ...task }: TaskOptions & { mirror?: boolean; seed: number },
): Promise<Aligner> {
  const random = createRandom(task.seed, 1);
  const looks = Math.max(LOOKS.perExample, Math.ceil(LOOKS.least / examples.length));
  const vectors: Rows[] = [];
  const targets: number[][] = [];
  for (const [index, { image, region }] of examples.entries()) {
    await pace(task, "Misplacing the examples", index / examples.length);
    for (let look = 0; look < looks; look++) {
      // Later passes start nearly right, so small errors must be as common as large ones.
      const severity = random.uniform(0.3, 1.5);
      const error = [shift, shift, scale, (rotation * Math.PI) / 180].map(
        (each) => each * severity * random.normal(),
      );
      const [right, down, growth, turn] = undo(error, region);
      const flipped = mirror && look % 2 === 1;
      const wider = adjustRegion(adjustRegion(region, error), [0, 0, Math.log(ZOOM), 0]);
      vectors.push(lookAt(image, wider, cells, flipped));
      targets.push(flipped ? [-right, down, growth, -turn] : [right, down, growth, turn]);
    }
  }
  const positives = stackRows(vectors);
  const cascade = await trainSummedMachine(
    { positives, negatives: positives, targets: toRows(targets) },
    cells,
    { ...TUNING, ...task },
  );
  return { cascade, zoom: ZOOM, passes: PASSES };
}
