// The layers in floating point, forward and backward, for a fixed number of windows. Each convolution is a matrix product
// that reads its input in place.
import type { Architecture, LayerShape } from "@svmface/image";
import {
  ACTIVATION_UNIT,
  type Grid,
  gridsOf,
  lengthOf,
  pitchOf,
  placeOffsets,
  startOf,
  stepOffsets,
  writeInput,
} from "@svmface/image/internal";
import type { LayerBlock, Layout } from "./parameters.js";
import type { LayerWorkspace } from "./wasm.js";
import { planeAt, windowBytes } from "./windows.js";

/** The weights' gradient is summed over this many places at a time, which stay in the first-level cache. */
const PLACES_AT_ONCE = 96;

/** The values of a grid for all the windows, and the loss's slope along each. */
interface Values {
  readonly grid: Grid;
  readonly address: number;
  readonly slopes: number;
}

/** The addresses of arrays that have a `Layout`. */
interface Arrays {
  readonly parameters: number;
  readonly gradient: number;
  readonly statistics: number;
}

function createLayer(
  workspace: LayerWorkspace,
  shape: LayerShape,
  block: LayerBlock,
  arrays: Arrays,
  input: Values,
  output: Values,
  count: number,
) {
  const { wasm } = workspace;
  const { depth, outputs } = block;
  const [rows, rowBytes] = [count * output.grid.side ** 2, outputs * 4];
  const evenly = (length: number, stride: number) =>
    workspace.put(new Int32Array(length).map((_, i) => i * stride));
  const places = workspace.put(placeOffsets(input.grid, output.grid.side, shape.stride, count, 4));
  const steps = workspace.put(stepOffsets(shape, input.grid, 4));
  const [denseRows, denseSteps] = [evenly(Math.max(rows, depth), rowBytes), evenly(outputs, 4)];
  const [sums, transposed] = [workspace.allocate(rows * rowBytes), workspace.allocate(depth * rowBytes)];
  const weights = arrays.parameters + 4 * block.weights;
  const norm = workspace.put(
    Int32Array.of(
      sums,
      rows,
      outputs,
      arrays.statistics + 4 * block.statistics,
      arrays.statistics + 4 * block.statistics + rowBytes,
      ...[arrays.parameters, arrays.gradient].flatMap((array) => [
        array + 4 * block.gains,
        array + 4 * block.biases,
      ]),
      output.address + 4 * startOf(output.grid),
      output.slopes + 4 * startOf(output.grid),
      workspace.put(placeOffsets(output.grid, output.grid.side, 1, count, 4)),
      shape.shortcut ? input.address + 4 * startOf(input.grid) : 0,
      input.slopes + 4 * startOf(input.grid),
      places,
    ),
  );

  return {
    forward() {
      workspace.view(Uint8Array, sums, rows * rowBytes).fill(0);
      wasm.multiplyAddListed(
        sums,
        denseRows,
        input.address,
        places,
        steps,
        weights,
        rowBytes,
        rows,
        outputs,
        depth,
      );
      wasm.normaliseForward(norm);
    },
    backward(toInput: boolean) {
      if (toInput) workspace.view(Float32Array, input.slopes, count * lengthOf(input.grid)).fill(0);
      wasm.normaliseBackward(norm);
      const slopes = arrays.gradient + 4 * block.weights;
      for (let first = 0; first < rows; first += PLACES_AT_ONCE) {
        const some = Math.min(PLACES_AT_ONCE, rows - first);
        wasm.multiplyAddListed(
          slopes,
          denseRows,
          input.address,
          steps,
          places + 4 * first,
          sums + first * rowBytes,
          rowBytes,
          depth,
          outputs,
          some,
        );
      }
      if (!toInput) return;
      wasm.transpose(transposed, weights, depth, outputs);
      // Each line of a place's inputs is one run of memory.
      const run = depth / shape.size;
      for (let line = 0; line < shape.size; line++) {
        const target = input.slopes + 4 * line * pitchOf(input.grid);
        wasm.multiplyAddListed(
          target,
          places,
          sums,
          denseRows,
          denseSteps,
          transposed + 4 * line * run,
          4 * depth,
          rows,
          run,
          outputs,
        );
      }
    },
  };
}

export interface Network {
  /** Each window's features, valid until the next call. */
  forward(parameters: Float32Array, pixels: Uint8Array): Float32Array;
  /** The layers' gradient, given the loss's slope along each feature, and what the last `forward` normalised by. */
  backward(slopes: Float32Array): { gradient: Float32Array; statistics: Float32Array };
}

/** `count` is a multiple of 4. */
export function createNetwork(
  workspace: LayerWorkspace,
  architecture: Architecture,
  layout: Layout,
  count: number,
): Network {
  const { side } = architecture;
  const arrays = {
    parameters: workspace.allocate(4 * layout.length),
    gradient: workspace.allocate(4 * layout.length),
    statistics: workspace.allocate(4 * layout.statisticsLength),
  };
  const values = gridsOf(architecture).map((grid): Values => {
    const bytes = 4 * count * lengthOf(grid) + 16;
    return { grid, address: workspace.zeros(bytes), slopes: workspace.zeros(bytes) };
  });
  const layers = architecture.layers.map((shape, i) =>
    createLayer(workspace, shape, layout.layers[i], arrays, values[i], values[i + 1], count),
  );
  const [first, last] = [values[0], values[layers.length]];
  const inputLength = lengthOf(first.grid);
  const [windows, integers] = [
    workspace.allocate(count * windowBytes(side)),
    workspace.allocate(2 * inputLength + 48),
  ];
  const floats = (address: number, length: number) => workspace.view(Float32Array, address, length);

  return {
    forward(parameters, pixels) {
      workspace.write(arrays.parameters, parameters);
      workspace.write(windows, pixels);
      for (let i = 0; i < count; i++) {
        writeInput(workspace, integers, planeAt(windows + i * windowBytes(side), side), first.grid);
        workspace.wasm.widen(first.address + 4 * i * inputLength, integers, inputLength, 1 / ACTIVATION_UNIT);
      }
      floats(arrays.statistics, layout.statisticsLength).fill(0);
      for (const layer of layers) layer.forward();
      return floats(last.address, count * last.grid.channels);
    },
    backward(slopes) {
      workspace.write(last.slopes, slopes);
      floats(arrays.gradient, layout.length).fill(0);
      for (let i = layers.length - 1; i >= 0; i--) layers[i].backward(i > 0);
      return {
        gradient: floats(arrays.gradient, layout.length).slice(),
        statistics: floats(arrays.statistics, layout.statisticsLength).slice(),
      };
    },
  };
}
