import {
  type CellRenderer,
  createCellRenderer,
  type Features,
  type Image,
  type ImageExports,
  layoutOf,
  loadOctaves,
  type Octaves,
  type Size,
  type View,
} from "@svmface/image/internal";
import {
  type CascadeExports,
  type CellMap,
  findCascadeProblem,
  type PackedCascade,
  packCascade,
  type WindowScores,
} from "@svmface/rsv-cascade/internal";
import { defineModule, KEEP_LIMIT, type Workspace } from "@svmface/simd";
import inlined from "../wasm/detector.js";
import type { Pass } from "./model.js";
import type { Pose } from "./pose.js";

type Exports = ImageExports & CascadeExports;

const simd = /* @__PURE__ */ defineModule<Exports>(inlined);

/** Supplies the compiled `detector.wasm`, for runtimes that refuse to compile bytes. */
export const useWasm = (compiled: object): void => simd.use(compiled);

/** An image that is ready to be searched. Only an `Engine` makes one. */
export interface Frame extends Size {
  /** @internal */
  readonly workspace: Workspace<Exports>;
  /** @internal */
  readonly octaves: Octaves;
  /** @internal */
  readonly cascades: ReadonlyMap<Pass, PackedCascade>;
  /** @internal */
  readonly renderers: ReadonlyMap<Features, CellRenderer>;
}

/** A pass's verdicts on some windows of a frame. Valid only until the visitor that is given them returns. */
export interface Verdicts extends WindowScores {
  /** @internal */
  readonly map: CellMap;
  /** @internal Cells from one window to the next in the map. */
  readonly step: number;
  /** The pose that a window stands for, before any read-out. */
  poseOf(window: number): Pose;
}

/** Loads an image, and runs `work` on it. The frame is valid only during that call. */
export type Engine = <Result>(image: Image, work: (frame: Frame) => Result) => Result;

/**
 * An engine for the given passes. It makes its WebAssembly instance on first use, and drops one that has grown large.
 * Its frames hold `colour` if a pass reads that.
 * @throws RangeError if a pass's cascade cannot be run.
 * @example
 * const engine = createEngine([]);
 * const vector = engine(image, (frame) => describeWindow(frame, window, { x: 80, y: 60, size: 40, roll: 0 }, "scan"));
 */
export function createEngine(
  passes: readonly Pass[],
  colour = passes.some(({ features }) => layoutOf(features).colour),
): Engine {
  const problem = passes.map((pass) => findCascadeProblem(pass?.cascade)).find(Boolean);
  if (problem) throw new RangeError(`These passes cannot be run: ${problem}.`);
  let idle: Pick<Frame, "workspace" | "cascades" | "renderers"> | undefined;

  function start() {
    const workspace = simd.instantiate();
    return {
      workspace,
      cascades: new Map(passes.map((pass) => [pass, packCascade(workspace, pass.cascade)])),
      renderers: new Map(passes.map(({ features }) => [features, createCellRenderer(workspace, features)])),
    };
  }

  return (image, work) => {
    const started = idle ?? start();
    const { workspace } = started;
    idle = undefined;
    try {
      return workspace.scoped(() => {
        const octaves = loadOctaves(workspace, image, colour);
        return work({ ...started, octaves, width: octaves[0].width, height: octaves[0].height });
      });
    } finally {
      if (workspace.size <= KEEP_LIMIT) idle = started;
    }
  };
}

/** The pass's cascade in the frame's memory. */
export function cascadeOf({ cascades }: Frame, pass: Pass): PackedCascade {
  const packed = cascades.get(pass);
  if (!packed) throw new Error("This pass was not given to createEngine.");
  return packed;
}

/** The cells of one or more views of the same size, stacked into one map. */
export function renderCells(
  { workspace, octaves, renderers }: Frame,
  features: Features,
  views: readonly View[],
): CellMap {
  return (renderers.get(features) ?? createCellRenderer(workspace, features))(octaves, views);
}
