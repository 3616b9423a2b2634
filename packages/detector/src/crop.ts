import type { Box, PixelImage } from "@svmface/image/internal";

/**
 * A copy of the pixels that a box touches, and where it starts. For a box outside the image, those of the nearest edge.
 * They go into `room` if that is large enough, which saves a stream of crops from allocating.
 */
export function crop(image: PixelImage, box: Box, room?: PixelImage["data"]): PixelImage & Box {
  const channels = image.data.length / (image.width * image.height);
  const span = (start: number, length: number, limit: number) => {
    const from = Math.max(0, Math.min(limit - 1, Math.floor(start)));
    return [from, Math.max(1, Math.min(limit, Math.ceil(start + length)) - from)];
  };
  const [x, width] = span(box.x, box.width, image.width);
  const [y, height] = span(box.y, box.height, image.height);
  const run = width * channels;
  const data =
    room && room.length >= run * height ? room.subarray(0, run * height) : new Uint8Array(run * height);
  for (let row = 0; row < height; row++) {
    const start = ((y + row) * image.width + x) * channels;
    data.set(image.data.subarray(start, start + run), row * run);
  }
  return { data, x, y, width, height };
}
