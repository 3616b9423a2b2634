// Learned layers the slow and obvious way, in doubles, with no rounding.

/** A window's blocks of 2×2 pixels, as [y][x][channel], from its grey levels and its half-size Cb and Cr. */
export function naiveInput(pixels, side, colour) {
  const grey = [...pixels.subarray(0, side * side)];
  const mean = grey.reduce((a, b) => a + b) / grey.length;
  const deviation = Math.sqrt(grey.reduce((sum, level) => sum + (level - mean) ** 2, 0) / grey.length);
  const half = side / 2;
  return square(half, (x, y) => [
    ...[0, 1, side, side + 1].map((at) => (grey[2 * (y * side + x) + at] - mean) / (deviation + 4)),
    ...(colour ? [4, 5] : []).map(
      (plane) => (pixels[plane * half * half + y * half + x] - 128) / (0.15 * mean + 4),
    ),
  ]);
}

const square = (side, cell) =>
  Array.from({ length: side }, (_, y) => Array.from({ length: side }, (_, x) => cell(x, y)));

/** The sums of a convolution, as [y][x][output]. */
export function naiveSums(input, { size, stride, padding, outputs }, weights) {
  const channels = input[0][0].length;
  return square(Math.floor((input.length + 2 * padding - size) / stride) + 1, (x, y) =>
    Array.from({ length: outputs }, (_, output) => {
      let sum = 0;
      for (let tap = 0; tap < size * size; tap++) {
        const values =
          input[y * stride + Math.floor(tap / size) - padding]?.[x * stride + (tap % size) - padding];
        for (let c = 0; values && c < channels; c++)
          sum += values[c] * weights[(tap * channels + c) * outputs + output];
      }
      return sum;
    }),
  );
}

export const mapValues = (grid, change) =>
  grid.map((row, y) => row.map((cell, x) => cell.map((value, c) => change(value, c, x, y))));

/**
 * The features of a window, and for each a bound on what rounding can change: half a unit at each output and at most
 * `inputError(value)` at each input, carried through the sizes of the weights.
 */
export function naiveFeatures({ side, colour, layers }, pixels, inputError = () => 0) {
  let values = mapValues(naiveInput(pixels, side, colour), (value) => 256 * value);
  let bounds = mapValues(values, inputError);
  layers.forEach((layer, index) => {
    const { weights, scales, biases, shortcut } = layer;
    const ceiling = index === layers.length - 1 ? 255 : 32767;
    const [inputs, inputBounds] = [values, bounds];
    values = mapValues(naiveSums(inputs, layer, weights), (sum, c, x, y) => {
      const own = Math.max(-32768, Math.min(32767, sum * scales[c] + biases[c]));
      return Math.max(0, Math.min(ceiling, own + (shortcut ? inputs[y][x][c] : 0)));
    });
    bounds = mapValues(
      naiveSums(inputBounds, layer, weights.map(Math.abs)),
      (sum, c, x, y) => sum * Math.abs(scales[c]) + 0.51 + (shortcut ? inputBounds[y][x][c] : 0),
    );
  });
  return { values: values[0][0], bounds: bounds[0][0] };
}
