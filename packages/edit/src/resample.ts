import { type Image, type View, warp } from "@svmface/image";
import { checkImage, checkSize } from "@svmface/image/internal";
import type { EditedImage } from "./faces.js";

/** The first and the number of the source's pixels that a view reads along one axis, with room for the averaging. */
function reachOf(origin: number, across: number, down: number, { width, height }: View, limit: number) {
  const corners = [0, across * width].flatMap((x) => [origin + x, origin + x + down * height]);
  const room = 2 + 2 * Math.hypot(across, down);
  const first = Math.max(0, Math.min(limit - 1, Math.floor(Math.min(...corners) - room)));
  return [first, Math.max(1, Math.min(limit, Math.ceil(Math.max(...corners) + room)) - first)];
}

/** A view of an image in all its channels: each is warped as a grey picture. Past the image, its edge is repeated. */
export function resample(image: Image, view: View): EditedImage {
  checkSize(view);
  const source = checkImage(image);
  const { channels } = source;
  const [a, b, c, d, e, f] = view.transform;
  const [left, columns] = reachOf(e, a, c, view, source.width);
  const [top, rows] = reachOf(f, b, d, view, source.height);
  const { width, height } = view;
  const data = new Uint8ClampedArray(width * height * channels);
  for (let channel = 0; channel < channels; channel++) {
    const offset = (top * source.width + left) * channels + channel;
    const plane = {
      data: source.data,
      shape: [rows, columns],
      stride: [source.width * channels, channels],
      offset,
    };
    const warped = warp(plane, { width, height, transform: [a, b, c, d, e - left, f - top] }).data;
    for (let i = 0; i < warped.length; i++) data[i * channels + channel] = warped[i];
  }
  return { data, width, height };
}
