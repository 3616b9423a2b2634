// The page on which a person checks a redaction. Its pictures are read from the copies, so it shows no more than they do.
import type { Findings } from "@svmface/edit/internal";
import type { PixelImage } from "@svmface/image";
import { readImage } from "../images.js";
import type { RedactedFile, RedactResult } from "../redact/files.js";
import { isVideo } from "../video/names.js";
import { openVideo } from "../video/read.js";
import { type Html, html } from "./html.js";
import { renderPage } from "./page.js";
import { drawCloseUp, drawPart, outline } from "./picture.js";

const PREVIEW_SIDE = 900;
const CLOSE_UPS = 6;
const FRAMES_SHOWN = 12;
/** A cover with a lower score may be on something that is no face. */
const SURE = 0.5;

const doubtOf = ({ doubtful }: Findings) => doubtful[0]?.score ?? 0;

/** The most doubtful frame of each of a few equal stretches. */
function framesToShow(frames: readonly Findings[]): Set<number> {
  const stretch = Math.ceil(frames.length / FRAMES_SHOWN);
  const chosen: number[] = [];
  for (const [index, frame] of frames.entries()) {
    const slot = Math.floor(index / stretch);
    if (slot === chosen.length || doubtOf(frame) > doubtOf(frames[chosen[slot]])) chosen[slot] = index;
  }
  return new Set(chosen);
}

async function drawFrame(image: PixelImage, { covered, doubtful }: Findings, caption: string): Promise<Html> {
  const outlines = [
    ...covered.map((box) => outline(box.score >= SURE ? "other" : "unsure", box)),
    ...doubtful.map((box) => outline("wrong", box)),
  ];
  const closeUps: Html[] = [];
  for (const box of doubtful.slice(0, CLOSE_UPS))
    closeUps.push(html`<figure>${await drawCloseUp(image, box, [outline("wrong", box)])}</figure>`);
  const whole = await drawPart(
    image,
    { x: 0, y: 0, width: image.width, height: image.height },
    PREVIEW_SIDE,
    outlines,
  );
  return html`<div class="result"><figure>${whole}
<figcaption>${caption}${covered.length} found, ${doubtful.length} doubtful</figcaption></figure><div class="gallery">${closeUps}</div></div>`;
}

async function drawFile({ output, frames }: RedactedFile): Promise<Html[]> {
  if (!isVideo(output)) return [await drawFrame(await readImage(output), frames[0], "")];
  const [shown, drawn] = [framesToShow(frames), [] as Html[]];
  let index = 0;
  for await (const image of await openVideo(output, { approximate: true })) {
    if (shown.has(index))
      drawn.push(await drawFrame(image, frames[index], `At ${image.time.toFixed(2)} s: `));
    index++;
  }
  return drawn;
}

/**
 * One HTML page that shows each copy that `redactFiles` wrote, with the doubtful places, and each failure.
 * @throws Error of one sentence if a copy can no longer be read.
 */
export async function renderRedactionReport(results: readonly RedactResult[]): Promise<string> {
  const failures = results.flatMap((result) =>
    "error" in result ? html`<li>${result.error.message}</li>` : [],
  );
  const sections = failures.length > 0 ? [html`<h2>Not copied</h2><ul>${failures}</ul>`] : [];
  for (const result of results)
    if (!("error" in result)) sections.push(html`<h2>${result.output}</h2>${await drawFile(result)}`);
  return renderPage(
    "Check these copies before you share them",
    { Copied: results.length - failures.length, Failed: failures.length },
    html`<p>Some faces are missed, and not all of those are marked. Red places are doubtful, and were not taken for faces. Green ones
are covered faces. Yellow ones are covered, but may be something else. Of a video, only some frames are shown.</p>${sections}`,
  );
}
