// Pictures inside a page, as SVG in the image's own coordinates.
import type { Box, Image } from "@svmface/image";
import { checkImage, squareAround } from "@svmface/image/internal";
import { toSharp } from "../encode-image.js";
import { type Html, html } from "./html.js";

const THUMBNAIL_SIDE = 200;

export const outline = (kind: string, { x, y, width, height }: Box): Html =>
  html`<rect class="${kind}" x="${x}" y="${y}" width="${width}" height="${height}"/>`;

/** Part of an image, of at most `side` pixels, under some outlines. */
export async function drawPart(
  image: Image,
  part: Box,
  side: number,
  outlines: readonly Html[],
): Promise<Html> {
  const size = checkImage(image);
  const within = (start: number, length: number, limit: number) => {
    const first = Math.min(limit - 1, Math.max(0, Math.floor(start)));
    return [first, Math.max(1, Math.min(limit, Math.ceil(start + length)) - first)];
  };
  const [[left, width], [top, height]] = [
    within(part.x, part.width, size.width),
    within(part.y, part.height, size.height),
  ];
  const jpeg = await (await toSharp(size))
    .extract({ left, top, width, height })
    .resize(side, side, { fit: "inside", withoutEnlargement: true })
    .jpeg()
    .toBuffer();
  return html`<svg viewBox="${part.x} ${part.y} ${part.width} ${part.height}">
<image x="${left}" y="${top}" width="${width}" height="${height}" href="data:image/jpeg;base64,${jpeg.toString("base64")}"/>
${outlines}</svg>`;
}

/** A thumbnail of a box in its surroundings. */
export const drawCloseUp = (image: Image, box: Box, outlines: readonly Html[]): Promise<Html> =>
  drawPart(image, squareAround(box, 2 * Math.max(box.width, box.height, 4)), THUMBNAIL_SIDE, outlines);
