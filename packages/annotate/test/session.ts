import { existsSync, readFileSync } from "node:fs";
import { serveAnnotator } from "@svmface/annotate";
import { expect } from "vitest";
import { blank, folderOf } from "../../node/test/scratch.js";
import { openPage } from "../../tooling/browser.js";
import { statusIs } from "./gestures.js";

export const PICTURE = await blank(400, 200).png().toBuffer();
export const THREE = { "1.png": PICTURE, "2.png": PICTURE, "3.png": PICTURE };

/** A COCO file's boxes as [label, x, y, width, height], by the name of their picture. */
export function boxesIn(path) {
  if (!existsSync(path)) return {};
  const { images, annotations, categories } = JSON.parse(readFileSync(path, "utf8"));
  const rowOf = ({ category_id, bbox }) => [categories.find(({ id }) => id === category_id).name, ...bbox];
  const boxesOf = ({ id }) => annotations.filter(({ image_id }) => image_id === id).map(rowOf);
  return Object.fromEntries(images.map((image) => [image.file_name, boxesOf(image)]));
}

/** Matches a box of `boxesIn` to within half a pixel, or to within 5 if `digits` is −1. */
export const near = ([label, ...sides], digits = 0) => [
  label,
  ...sides.map((side) => expect.closeTo(side, digits)),
];

/** A server on a new folder of these files, and a page that shows its first picture. */
export async function startSession(context, files, options = {}) {
  const folder = folderOf(files);
  let server = await serveAnnotator(folder, options);
  context.onTestFinished(() => server.close());
  const { page, errors } = await openPage(context, server.url);
  context.onTestFinished(() => expect(errors).toEqual([]));
  await statusIs(page, ".");
  return {
    folder,
    page,
    url: server.url,
    labels: server.labels,
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    /** Waits until a picture, such as "2 of 3", can be edited. */
    async shows(place) {
      await page.locator("#place").getByText(place, { exact: true }).waitFor();
      await statusIs(page, ".");
    },
    /** Waits until no change is on its way, and returns the file's boxes. */
    async saved() {
      await statusIs(page, "(Saved|background|suggested|Not labelled)");
      return boxesIn(server.labels);
    },
    /** Stops the server while `work` runs, and starts it again as before. */
    async withoutServer(work) {
      await server.close();
      await work();
      server = await serveAnnotator(folder, options);
    },
  };
}
