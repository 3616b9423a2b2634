import type { Workspace } from "@svmface/simd";
import type { Cascade } from "./cascade.js";
import { applyHinges } from "./hinges.js";
import type { CascadeExports, PackedCascade } from "./pack.js";

/** Rows of cells in a workspace's memory, with a 16-bit value for each channel. */
export interface CellMap {
  readonly address: number;
  readonly columns: number;
  readonly rows: number;
}

/** The verdicts on a grid of windows, numbered row by row. The arrays are valid until the workspace next allocates. */
export interface WindowScores {
  /** Windows in each row of the grid. */
  readonly across: number;
  /** Each window's sum at the last stage that it reached. */
  readonly scores: Float32Array;
  /** The number of stages that each window passed. */
  readonly depths: Uint16Array;
  /** The windows that passed every stage. */
  readonly accepted: Int32Array;
  /** The read-outs of the `index`-th accepted window start at `index` · `readoutStride`. */
  readonly readouts: Float32Array;
  readonly readoutStride: number;
}

/** Runs a cascade on every window of a map, moving by `step` cells each way. */
export function evaluateWindows(
  workspace: Workspace<CascadeExports>,
  { address, cascade, readoutStride }: PackedCascade,
  map: CellMap,
  step: number,
): WindowScores {
  const { shape } = cascade;
  const across = Math.max(0, Math.floor((map.columns - shape.columns) / step) + 1);
  const down = Math.max(0, Math.floor((map.rows - shape.rows) / step) + 1);
  const count = across * down;
  const table = workspace.allocate((map.columns + 1) * (map.rows + 1) * 4 + 12);
  const scores = workspace.allocate(count * 4);
  const depths = workspace.allocate(count * 2);
  const accepted = workspace.allocate(count * 4);
  const readouts = workspace.allocate(count * readoutStride * 4);
  const passed = workspace.wasm.evaluate(
    address,
    map.address,
    map.columns,
    map.rows,
    table,
    across,
    down,
    step,
    scores,
    depths,
    accepted,
    readouts,
  );
  const verdicts = {
    across,
    scores: workspace.view(Float32Array, scores, count),
    depths: workspace.view(Uint16Array, depths, count),
    accepted: workspace.view(Int32Array, accepted, passed),
    readouts: workspace.view(Float32Array, readouts, passed * readoutStride),
    readoutStride,
  };
  return cascade.hinges?.length ? judgeWithHinges(cascade, verdicts) : verdicts;
}

/** The verdict of the last stage, now that its hinges can be added. */
function judgeWithHinges(cascade: Cascade, verdicts: WindowScores): WindowScores {
  const { across, scores, depths, accepted, readouts, readoutStride } = verdicts;
  const { threshold } = cascade.stages[cascade.stages.length - 1];
  let kept = 0;
  for (let index = 0, at = 0; index < accepted.length; index++, at += readoutStride) {
    const window = accepted[index];
    scores[window] += applyHinges(cascade, readouts, at);
    if (scores[window] < threshold) depths[window]--;
    else {
      readouts.copyWithin(kept * readoutStride, at, at + cascade.readouts.length);
      accepted[kept++] = window;
    }
  }
  return { across, scores, depths, accepted: accepted.subarray(0, kept), readouts, readoutStride };
}
