import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blank } from "../../node/test/scratch.js";
import { drag, statusIs } from "./gestures.js";
import { boxesIn, near, startSession, THREE } from "./session.js";

const alertSays = (page, text) => page.getByRole("alert").getByText(text).waitFor();
const draw = (page, x) => drag(page, [x, 20], [x + 50, 70]);
const boxAt = (x) => near(["object", x, 20, 50, 50]);

const FOREIGN = {
  images: [{ id: 7, file_name: "1.png", width: 800, height: 400, license: 3 }],
  annotations: [{ id: 1, image_id: 7, category_id: 5, bbox: [40, 40, 100, 100], note: "kept" }],
  categories: [{ id: 5, name: "object" }],
};

test("the page finds a restarted server, and saves what was drawn meanwhile", async (context) => {
  const { page, saved, withoutServer } = await startSession(context, THREE);
  await withoutServer(async () => {
    await draw(page, 20);
    await alertSays(page, "does not answer");
  });
  expect(await saved()).toEqual({ "1.png": [boxAt(20)] });
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("a lost reply is not taken for a conflict", async (context) => {
  const { page, saved } = await startSession(context, THREE);
  const loseReply = async (route) => {
    await route.fetch();
    await route.abort();
  };
  await page.route("**/boxes?*", loseReply, { times: 2 });
  await draw(page, 20);
  await alertSays(page, "does not answer");
  await draw(page, 120);
  expect(await saved()).toEqual({ "1.png": [boxAt(20), boxAt(120)] });
});

test.for([
  ["Keep both", [20, 120]],
  ["Keep mine", [120]],
  ["Keep theirs", [20]],
])("a conflict with another tab ends with %s", async ([choice, lefts], context) => {
  const { page, url, saved } = await startSession(context, THREE);
  const other = await page.context().browser().newPage();
  await other.goto(url);
  await statusIs(other, "Not labelled");
  await draw(other, 20);
  await statusIs(other, "Saved");
  await draw(page, 120);
  await page.getByRole("button", { name: choice }).click();
  expect(await saved()).toEqual({ "1.png": lefts.map(boxAt) });
});

test("work goes on while a photo is away, and its boxes are saved when it returns", async (context) => {
  const { page, folder, labels, press, shows, saved } = await startSession(context, THREE);
  await draw(page, 20);
  await saved();
  renameSync(join(folder, "1.png"), join(folder, "away"));
  await draw(page, 120);
  await alertSays(page, "1.png is not in the folder any more");
  await press("d");
  await shows("2 of 3");
  await draw(page, 220);
  await saved();
  writeFileSync(labels, ` ${readFileSync(labels)}`);
  await draw(page, 320);
  await saved();
  renameSync(join(folder, "away"), join(folder, "1.png"));
  await expect
    .poll(() => boxesIn(labels), { timeout: 10_000 })
    .toEqual({ "1.png": [boxAt(20), boxAt(120)], "2.png": [boxAt(220), boxAt(320)] });
  expect(JSON.parse(readFileSync(labels, "utf8")).images).toHaveLength(2);
});

test("a label file that turns unreadable is left alone, and the changes can be discarded", async (context) => {
  const { page, labels } = await startSession(context, THREE);
  writeFileSync(labels, "not JSON any more");
  await draw(page, 20);
  await alertSays(page, "Cannot read");
  await statusIs(page, "Not saved yet");
  await page.getByText("Discard my changes").click();
  await page.getByText("Discard my changes").waitFor({ state: "detached" });
  expect(readFileSync(labels, "utf8")).toBe("not JSON any more");
});

test("a photo that is turned on disk is shown anew, and takes no box drawn on its old pixels", async (context) => {
  const { page, folder, saved } = await startSession(context, THREE);
  const turn = async (width, height) =>
    writeFileSync(join(folder, "1.png"), await blank(width, height).png().toBuffer());
  const shownWidth = () => page.locator("#picture").evaluate((picture) => picture.getBBox().width);
  await turn(200, 400);
  await page.reload();
  await expect.poll(shownWidth, { timeout: 10_000 }).toBe(200);

  await turn(400, 200);
  await draw(page, 20);
  await page.getByText("Show it anew").click();
  await expect.poll(shownWidth, { timeout: 10_000 }).toBe(400);
  expect(await saved()).toEqual({});

  await draw(page, 20);
  await saved();
  await turn(300, 310);
  await page.reload();
  await page.getByText("Take it out of the file").click();
  expect(await saved()).toEqual({});
});

test("a COCO file of another name is offered, and undo puts back what X took out of it", async (context) => {
  const files = { ...THREE, "export.json": JSON.stringify(FOREIGN), "settings.json": "{}" };
  const { page, folder, labels, press, shows } = await startSession(context, files);
  const exported = () => JSON.parse(readFileSync(join(folder, "export.json"), "utf8"));
  await page.getByText("Edit export.json, which lists 1 of 3").click();
  await page.getByText("1 of 3 done").waitFor();
  await shows("2 of 3");
  await press("a");
  await statusIs(page, "Saved");
  await press("x");
  await statusIs(page, "Not labelled");
  expect(exported()).toMatchObject({ images: [], annotations: [] });
  await press("z");
  await statusIs(page, "Saved");
  expect(exported()).toEqual(FOREIGN);
  expect(existsSync(labels)).toBe(false);
});

test("a box that undo brings back does not share its id with one drawn since", async (context) => {
  const { labels, press, shows, saved } = await startSession(context, {
    ...THREE,
    "labels.json": JSON.stringify(FOREIGN),
  });
  await press("a");
  await shows("1 of 3");
  await press("s", "Delete", "d");
  await shows("2 of 3");
  await press("n", "a");
  await shows("1 of 3");
  await press("z");
  await saved();
  expect(JSON.parse(readFileSync(labels, "utf8")).annotations.map(({ id }) => id)).toEqual([1, 2]);
});
