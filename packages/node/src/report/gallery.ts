import { basename } from "node:path";
import type { Box } from "@svmface/detector";
import type { LabelledPhoto } from "@svmface/train";
import { type Html, html } from "./html.js";
import { drawCloseUp, outline } from "./picture.js";

/** A box that went wrong. */
export interface Mistake {
  readonly photo: LabelledPhoto;
  readonly box: Box;
  /** The boxes of the other kind in its photo: detections around a miss, and labels around a false positive. */
  readonly others: readonly Box[];
  readonly remark: string;
}

async function drawMistake({ photo, box, others, remark }: Mistake): Promise<Html> {
  const { imageOf } = await import("@svmface/train");
  const outlines = [...others.map((other) => outline("other", other)), outline("wrong", box)];
  return html`<figure>${await drawCloseUp(await imageOf(photo), box, outlines)}
<figcaption title="${photo.name}">${basename(photo.name)}<br>${remark}</figcaption></figure>`;
}

/** A thumbnail of each mistake in its surroundings. */
export async function drawGallery(mistakes: readonly Mistake[]): Promise<Html> {
  const figures: Html[] = [];
  for (const mistake of mistakes) figures.push(await drawMistake(mistake));
  return figures.length > 0 ? html`<div class="gallery">${figures}</div>` : html`<p>None.</p>`;
}
