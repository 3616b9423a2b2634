// The shapes of learned layers, and where their values lie in memory. Running them and training them share this.

/** A convolution followed by a rectifier. One whose `size` is its input's side is a dense layer. */
export interface LayerShape {
  /** The side of the square of places that it reads. */
  readonly size: number;
  readonly stride: number;
  /** Rings of zeros around its input: 0, or after the first layer 1. */
  readonly padding: number;
  /** A multiple of 8. */
  readonly outputs: number;
  /** Whether its input is added to its output before the rectifier. Both must have one shape. */
  readonly shortcut: boolean;
}

/** Layers that turn a square window into one cell. The first reads the window as blocks of 2×2 pixels. */
export interface Architecture<Layer extends LayerShape = LayerShape> {
  /** The window's side, an even number of pixels. */
  readonly side: number;
  readonly colour: boolean;
  readonly layers: readonly Layer[];
}

/** One window's values between two layers: a square of places, inside a border of zeros. */
export interface Grid {
  readonly side: number;
  readonly channels: number;
  readonly border: number;
}

/** The integer that stands for 1 between layers. */
export const ACTIVATION_UNIT = 256;
/** With weights up to this size, and this many to an output, no sum of 16-bit inputs overflows 32 bits. */
export const LAYER_LIMITS = { weight: 31, depth: 2048, outputs: 512, side: 128, layers: 32 };

/** The input of each layer, and then the output of the last. */
export function gridsOf({ side, colour, layers }: Architecture): Grid[] {
  const grids = [{ side: side / 2, channels: colour ? 6 : 4, border: 0 }];
  layers.forEach(({ size, stride, padding, outputs }, index) => {
    grids.push({
      side: Math.floor((grids[index].side + 2 * padding - size) / stride) + 1,
      channels: outputs,
      border: layers[index + 1]?.padding ?? 0,
    });
  });
  return grids;
}

/** Values from one row of a grid to the next. */
export const pitchOf = ({ side, channels, border }: Grid): number => (side + 2 * border) * channels;

/** Values in a grid, with its border. */
export const lengthOf = (grid: Grid): number => pitchOf(grid) * (grid.side + 2 * grid.border);

/** Values before a grid's first place. */
export const startOf = (grid: Grid): number => grid.border * (pitchOf(grid) + grid.channels);

/** The number of inputs to each output. */
export const depthOf = ({ size }: LayerShape, input: Grid): number => size * size * input.channels;

/**
 * The offset in bytes of `side` × `side` places, `stride` apart, in each of `count` grids that lie one after the other.
 * They are counted from the corner of the border.
 */
export function placeOffsets(
  grid: Grid,
  side: number,
  stride: number,
  count: number,
  valueBytes: number,
): Int32Array {
  const [across, down, next] = [stride * grid.channels, stride * pitchOf(grid), lengthOf(grid)];
  const offsets = new Int32Array(count * side * side);
  for (let window = 0, at = 0; window < count; window++) {
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) offsets[at++] = (window * next + y * down + x * across) * valueBytes;
    }
  }
  return offsets;
}

/** The offset in bytes of every four bytes that a layer reads at one place. */
export function stepOffsets({ size }: LayerShape, input: Grid, valueBytes: number): Int32Array {
  const run = (size * input.channels * valueBytes) / 4;
  const pitch = pitchOf(input) * valueBytes;
  return new Int32Array(size * run).map((_, i) => Math.floor(i / run) * pitch + (i % run) * 4);
}

const isWithin = (value: number, low: number, high: number) =>
  Number.isInteger(value) && value >= low && value <= high;

/** What is wrong with an architecture that came from outside, in a few words. */
export function findArchitectureProblem(architecture: Architecture): string | undefined {
  const { side, colour, layers } = architecture;
  if (!isWithin(side / 2, 1, LAYER_LIMITS.side / 2) || typeof colour !== "boolean")
    return `the layers' window is not an even side of up to ${LAYER_LIMITS.side} pixels, in colour or not`;
  if (!Array.isArray(layers) || !isWithin(layers.length, 1, LAYER_LIMITS.layers) || !layers.every(Boolean))
    return `there are not from 1 to ${LAYER_LIMITS.layers} layers`;
  const grids = gridsOf(architecture);
  for (const [index, layer] of layers.entries()) {
    const [input, output, name] = [grids[index], grids[index + 1], `layer ${index + 1}`];
    const { size, stride, padding, outputs, shortcut } = layer;
    const fits = isWithin(padding, 0, Math.min(1, index)) && isWithin(size, 1, input.side + 2 * padding);
    if (!fits || !isWithin(stride, 1, 8))
      return `the size, stride or padding of ${name} does not fit its input`;
    if (!isWithin(outputs / 8, 1, LAYER_LIMITS.outputs / 8))
      return `${name} has ${outputs} outputs, not a multiple of 8 up to ${LAYER_LIMITS.outputs}`;
    if (depthOf(layer, input) > LAYER_LIMITS.depth)
      return `${name} reads more than ${LAYER_LIMITS.depth} values`;
    if (shortcut && (stride !== 1 || output.side !== input.side || outputs !== input.channels))
      return `${name} has a shortcut, but changes the shape`;
  }
  const last = grids[layers.length].side;
  return last === 1 ? undefined : `the last layer leaves ${last}×${last} places, not one`;
}
