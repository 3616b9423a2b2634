import { once } from "node:events";
import { basename, join } from "node:path";
import { iou } from "@svmface/detector";
import { readLabels } from "@svmface/node";
import { expect, test } from "vitest";
import { drag, statusIs } from "../../annotate/test/gestures.js";
import { folderOf, storedAs } from "../../node/test/scratch.js";
import { openPage } from "../../tooling/browser.js";
import { needsShared } from "../../tooling/needs.js";
import { parseLines, start, svmface } from "./command.js";

test("sideways photos with spaces in their names are annotated, trained on and searched", async (context) => {
  const photos = await readLabels(needsShared(context, "data/labels/imglab/training.xml"));
  const files = photos.map(async ({ name }, i) => [
    `my photos/IMG ${basename(name, ".jpg")}.PNG`,
    await storedAs(name, [6, 8][i % 2]),
  ]);
  const cwd = folderOf(Object.fromEntries(await Promise.all(files)));
  const server = start(["annotate", "my photos", "--label", "head", "--no-open"], cwd);
  context.onTestFinished(() => server.kill());
  const [url] = await once(server.stdout, "data");

  const { page } = await openPage(context, url.trim());
  for (const { boxes } of photos) {
    await statusIs(page, "Not labelled");
    for (const { x, y, width, height } of boxes) {
      await drag(page, [x, y], [x + width, y + height]);
      await page.keyboard.press("Escape");
    }
    await statusIs(page, "Saved");
    await page.keyboard.press("Enter");
  }
  await page.close();

  expect((await svmface(["train", join("my photos", "labels.json"), "--out", "head.svmf"], cwd)).code).toBe(
    0,
  );
  const results = parseLines(
    (await svmface(["detect", "my photos", "--model", "head.svmf", "--json"], cwd)).stdout,
  );
  const found = photos.flatMap(({ boxes }, i) =>
    boxes.map((box) => results[i].detections.some((each) => each.label === "head" && iou(each, box) > 0.5)),
  );
  expect(found.filter(Boolean).length / found.length).toBeGreaterThan(0.9);
});
