// Lays learned layers out in WebAssembly memory, as the records that assembly/layers.ts declares, and runs them.

import type { Plane } from "../plane.js";
import type { ImageWorkspace } from "../wasm.js";
import {
  type Architecture,
  depthOf,
  type Grid,
  gridsOf,
  type LayerShape,
  lengthOf,
  placeOffsets,
  startOf,
  stepOffsets,
} from "./architecture.js";

/** An output is the weighted sum of its inputs, times its scale, plus its bias; rounded, and kept from 0 to 32,767. */
export interface Layer extends LayerShape {
  /** Whole numbers from −31 to 31: a row of `outputs` for each input, by row, then column, then channel. */
  readonly weights: Float32Array;
  readonly scales: Float32Array;
  readonly biases: Float32Array;
}

/** This many windows go through a layer together, so that layers of few places still fill the matrix product's rows. */
export const WINDOWS_AT_ONCE = 4;
/** Sums wait for their rectifier in the first-level cache. */
const PLACES_AT_ONCE = 32;

/** Writes a window as a first layer's input. */
export function writeInput(
  { wasm }: ImageWorkspace,
  target: number,
  { address, width, chroma }: Plane,
  input: Grid,
): void {
  wasm.normaliseWindow(
    target,
    address,
    chroma?.[0].address ?? 0,
    chroma?.[1].address ?? 0,
    width,
    input.channels,
  );
}

function packLayer(
  workspace: ImageWorkspace,
  layer: Layer,
  values: number,
  input: Grid,
  output: Grid,
  ceiling: number,
): number {
  const depth = depthOf(layer, input);
  const weights = workspace.allocate(depth * layer.outputs * 2);
  workspace.scoped(() =>
    workspace.wasm.packWeights(weights, workspace.put(layer.weights), depth, layer.outputs),
  );
  return workspace.put(
    Int32Array.of(
      values,
      workspace.put(placeOffsets(input, output.side, layer.stride, WINDOWS_AT_ONCE, 2)),
      workspace.put(stepOffsets(layer, input, 2)),
      workspace.put(placeOffsets(output, output.side, 1, WINDOWS_AT_ONCE, 2)),
      depth / 2,
      weights,
      workspace.put(layer.scales),
      workspace.put(layer.biases),
      layer.outputs,
      layer.shortcut ? values + 2 * startOf(input) : 0,
      ceiling,
      workspace.allocate(PLACES_AT_ONCE * layer.outputs * 4),
      workspace.put(new Int32Array(PLACES_AT_ONCE).map((_, place) => place * layer.outputs * 4)),
      PLACES_AT_ONCE,
    ),
  );
}

export interface Network {
  /** Takes a window into one of the `WINDOWS_AT_ONCE` slots. */
  load(slot: number, window: Plane): void;
  /** Writes the cells of the windows in the first `count` slots. */
  run(count: number, target: number): void;
}

export function packNetwork(workspace: ImageWorkspace, architecture: Architecture<Layer>): Network {
  const grids = gridsOf(architecture);
  const last = architecture.layers.length - 1;
  // The spare bytes are for what `normaliseWindow` writes past its end.
  const values = grids.map((grid) => workspace.zeros(WINDOWS_AT_ONCE * lengthOf(grid) * 2 + 48));
  const steps = architecture.layers.map((layer, index) => ({
    record: packLayer(
      workspace,
      layer,
      values[index],
      grids[index],
      grids[index + 1],
      index === last ? 255 : 32767,
    ),
    output: values[index + 1] + 2 * startOf(grids[index + 1]),
    places: grids[index + 1].side ** 2,
  }));
  const windowBytes = lengthOf(grids[0]) * 2;
  return {
    load: (slot, window) => writeInput(workspace, values[0] + slot * windowBytes, window, grids[0]),
    run(count, target) {
      for (let index = 0; index <= last; index++) {
        const { record, output, places } = steps[index];
        workspace.wasm.runLayer(record, index === last ? target : output, count * places);
      }
    },
  };
}
