import type { Detection } from "@svmface/detector";
import type { Box, Image } from "@svmface/image";
import { checkImage } from "@svmface/image/internal";
import { encodeAs, toSharp } from "./encode-image.js";
import { html } from "./report/html.js";
import { writeFileSafely } from "./write-file.js";

/** A box to draw. Each `id` has a colour of its own, and is written above the box unless there is a `caption`. */
export interface Mark extends Pick<Detection, "x" | "y" | "width" | "height"> {
  readonly landmarks?: Detection["landmarks"];
  /** Boxes inside it, as a part detector gives them. */
  readonly parts?: readonly Box[];
  readonly id?: number;
  readonly caption?: string;
  /** Written above the box, after any `id`, if the boxes of a picture have several. */
  readonly label?: string;
}

function outline({
  x,
  y,
  width,
  height,
  landmarks = [],
  parts = [],
  id,
  caption = id?.toString(),
}: Mark): string {
  const stroke = Math.max(1.5, Math.sqrt(width * height) / 50);
  // Steps of the golden angle keep the hues of nearby ids far apart.
  const colour = `hsl(${(154 + 137.5 * ((id ?? 1) - 1)) % 360}, 80%, 50%)`;
  const dots = landmarks.map(
    (point) => `<circle cx="${point.x}" cy="${point.y}" r="${stroke * 0.8}" fill="#ff2d78"/>`,
  );
  const font = `font-family="sans-serif" font-size="${8 * stroke}" fill="${colour}"`;
  const text = caption
    ? `<text x="${x}" y="${Math.max(8 * stroke, y - 2 * stroke)}" ${font}>${html`${caption}`.markup}</text>`
    : "";
  const box = `x="${x}" y="${y}" width="${width}" height="${height}"`;
  return `<rect ${box} fill="none" stroke="${colour}" stroke-width="${stroke}"/>${[...dots, ...parts.map(outline)].join("")}${text}`;
}

function withLabels(boxes: readonly Mark[]): readonly Mark[] {
  if (boxes.every(({ label }) => label === boxes[0].label)) return boxes;
  return boxes.map((box) => ({ ...box, caption: box.caption ?? [box.id, box.label].join(" ").trim() }));
}

/** A picture with boxes on it, ready to be encoded. */
export async function drawMarks(image: Image, boxes: readonly Mark[]) {
  const { width, height } = checkImage(image);
  const overlay = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${withLabels(boxes).map(outline).join("")}</svg>`;
  return (await toSharp(image)).composite(
    boxes.length > 0 ? [{ input: Buffer.from(overlay), limitInputPixels: false }] : [],
  );
}

/** The bytes of the file that `writeImage` would write. */
export async function encodeImage(path: string, image: Image, boxes: readonly Mark[]): Promise<Uint8Array> {
  return encodeAs("drawing", path, await drawMarks(image, boxes));
}

/**
 * Writes a picture, with boxes and their landmarks drawn on it, as JPEG, PNG, WebP, GIF, TIFF or AVIF by its extension.
 * @throws Error of one sentence if the extension is another, or the file cannot be written.
 * @example
 * await writeImage("drawn.jpg", image, detectFaces(image));
 */
export async function writeImage(path: string, image: Image, boxes: readonly Mark[] = []): Promise<void> {
  await writeFileSafely(path, await encodeImage(path, image, boxes));
}
