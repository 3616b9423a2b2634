import { basename } from "node:path";
import type { Box } from "@svmface/detector";
import { checkImage } from "@svmface/image/internal";
import type { LabelledPhoto } from "@svmface/train";
import { loadSharp } from "../decoders.js";
import { type Html, html } from "./html.js";

/** A box that went wrong. */
export interface Mistake {
  readonly photo: LabelledPhoto;
  readonly box: Box;
  /** The boxes of the other kind in its photo: detections around a miss, and labels around a false positive. */
  readonly others: readonly Box[];
  readonly remark: string;
}

const THUMBNAIL_SIDE = 200;

const outline = (kind: string, { x, y, width, height }: Box) =>
  html`<rect class="${kind}" x="${x}" y="${y}" width="${width}" height="${height}"/>`;

async function drawMistake({ photo, box, others, remark }: Mistake): Promise<Html> {
  const { imageOf } = await import("@svmface/train");
  const { data, width, height, channels } = checkImage(await imageOf(photo));
  const side = 2 * Math.max(box.width, box.height, 4);
  const [x, y] = [box.x + (box.width - side) / 2, box.y + (box.height - side) / 2];
  const within = (start: number, limit: number) => {
    const first = Math.min(limit - 1, Math.max(0, Math.floor(start)));
    return [first, Math.max(1, Math.min(limit, Math.ceil(start + side)) - first)];
  };
  const [[left, across], [top, down]] = [within(x, width), within(y, height)];
  const sharp = await loadSharp();
  const jpeg = await sharp(data, {
    raw: { width, height, channels: channels as 1 | 3 | 4 },
    limitInputPixels: false,
  })
    .extract({ left, top, width: across, height: down })
    .resize(THUMBNAIL_SIDE, THUMBNAIL_SIDE, { fit: "inside", withoutEnlargement: true })
    .jpeg()
    .toBuffer();
  return html`<figure><svg viewBox="${x} ${y} ${side} ${side}">
<image x="${left}" y="${top}" width="${across}" height="${down}" href="data:image/jpeg;base64,${jpeg.toString("base64")}"/>
${others.map((other) => outline("other", other))}${outline("wrong", box)}</svg>
<figcaption title="${photo.name}">${basename(photo.name)}<br>${remark}</figcaption></figure>`;
}

/** A thumbnail of each mistake in its surroundings. */
export async function drawGallery(mistakes: readonly Mistake[]): Promise<Html> {
  const figures: Html[] = [];
  for (const mistake of mistakes) figures.push(await drawMistake(mistake));
  return figures.length > 0 ? html`<div class="gallery">${figures}</div>` : html`<p>None.</p>`;
}
