import type { Image, PixelImage, Size, StridedImage, View } from "./types.js";

/** The largest image that is accepted. */
export const IMAGE_LIMITS = { side: 65535, pixels: 2 ** 28 } as const;

/** @throws RangeError unless both sides are whole numbers within `IMAGE_LIMITS`. */
export function checkSize({ width, height }: Size): void {
  if (!(Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0)) {
    throw new RangeError(
      `An image's width and height must be whole numbers above 0, but are ${width} and ${height}.`,
    );
  }
  if (Math.max(width, height) > IMAGE_LIMITS.side || width * height > IMAGE_LIMITS.pixels) {
    throw new RangeError(
      `An image of ${width}×${height} is past the limit of 268 megapixels, and 65,535 a side.`,
    );
  }
}

/** @throws RangeError unless a view has a size within `IMAGE_LIMITS`, and a transform. */
export function checkView(view: View): void {
  checkSize(view);
  if (view.transform?.length !== 6 || !view.transform.every(Number.isFinite)) {
    throw new RangeError(`A transform is six finite numbers, not [${view.transform}].`);
  }
}

function unstride({ data, shape, stride, offset }: StridedImage): PixelImage {
  const [height, width, channels = 1] = shape;
  if (shape.length > 3 || ![1, 3, 4].includes(channels)) {
    throw new RangeError(
      `An ndarray image has the shape [height, width] or [height, width, 1, 3 or 4], not [${shape}].`,
    );
  }
  checkSize({ width, height });
  const reach = (pick: typeof Math.min) =>
    shape.reduce((at, size, axis) => at + pick(0, (size - 1) * stride[axis]), offset);
  if (!(reach(Math.min) >= 0 && reach(Math.max) < data.length)) {
    throw new RangeError(
      `An ndarray of shape [${shape}] and stride [${stride}] does not fit in ${data.length} bytes.`,
    );
  }
  const [rowStep, columnStep, channelStep = 1] = stride;
  const rowLength = width * channels;
  const wholeRows = columnStep === channels && channelStep === 1;
  if (wholeRows && rowStep === rowLength)
    return { data: data.subarray(offset, offset + height * rowLength), width, height };
  const copy = new Uint8Array(height * rowLength);
  for (let y = 0; y < height; y++) {
    const row = offset + y * rowStep;
    if (wholeRows) copy.set(data.subarray(row, row + rowLength), y * rowLength);
    else {
      for (let channel = 0; channel < channels; channel++) {
        const [from, to] = [row + channel * channelStep, y * rowLength + channel];
        for (let x = 0; x < width; x++) copy[to + x * channels] = data[from + x * columnStep];
      }
    }
  }
  return { data: copy, width, height };
}

/**
 * Any image as plain rows of pixels, copied only if it is a strided view.
 * @throws TypeError or RangeError, naming what is wrong with it.
 */
export function checkImage(image: Image): PixelImage & { readonly channels: number } {
  const kind = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);
  if (!image?.data)
    throw new TypeError(`An image is { data, width, height } or an ndarray, but got: ${kind(image)}.`);
  if (!kind(image.data).startsWith("Uint8")) {
    throw new TypeError(
      `An image's data must be a Uint8Array or Uint8ClampedArray, but got: ${kind(image.data)}.`,
    );
  }
  const { data, width, height } = "shape" in image ? unstride(image) : image;
  checkSize({ width, height });
  const channels = data.length / (width * height);
  if (![1, 3, 4].includes(channels)) {
    const [grey, rgb, rgba] = [1, 3, 4].map((count) => count * width * height);
    throw new RangeError(
      `A ${width}×${height} image needs ${grey} (grey), ${rgb} (RGB) or ${rgba} (RGBA) bytes, but its data has ${data.length}.`,
    );
  }
  return { data, width, height, channels };
}
