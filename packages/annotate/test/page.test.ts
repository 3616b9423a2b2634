import { readFileSync } from "node:fs";
import { faceModel } from "@svmface/face";
import { readLabels } from "@svmface/node";
import sharp from "sharp";
import { expect, test } from "vitest";
import { ASTRONAUT, blank } from "../../node/test/scratch.js";
import { keyOf } from "../page/keys.js";
import { click, drag, dragOnScreen, onScreen, statusIs } from "./gestures.js";
import { near, PICTURE, startSession, THREE } from "./session.js";

const TWO_FACES = await sharp(ASTRONAUT).extend({ right: 320, extendWith: "repeat" }).png().toBuffer();
const WITH_MODEL = { models: [faceModel()], threshold: 0.5 };

test("main flow: boxes are suggested, drawn, changed and saved, and the end gives the command", async (context) => {
  const files = {
    "1.jpg": readFileSync(ASTRONAUT),
    "2 <b>&#.png": PICTURE,
    "3.png": "damaged",
    "4.png": PICTURE,
  };
  const { page, labels, press, shows, saved } = await startSession(context, files, {
    ...WITH_MODEL,
    names: ["<i>cat"],
  });
  const second = async () => (await saved())["2 <b>&#.png"];

  await statusIs(page, "1 suggested");
  await press("Enter");
  await shows("2 of 4");
  expect((await saved())["1.jpg"][0][0]).toBe("face");

  await drag(page, [140, 90], [40, 30]);
  expect(await second()).toEqual([near(["<i>cat", 40, 30, 100, 60], -0.3)]);
  await click(page, [100, 60]);
  await drag(page, [140, 90], [160, 100]);
  await drag(page, [100, 60], [110, 65]);
  expect(await second()).toEqual([near(["<i>cat", 50, 35, 120, 70], -0.5)]);
  await press("n", "ArrowRight", "Alt+ArrowUp", "Shift+ArrowDown", "2", "i");
  expect((await second())[1]).toEqual(near(["face", 144, 64, 120, 74], -0.5));
  expect((await readLabels(labels))[1].boxes[1].ignore).toBe(true);
  await press("s", "Delete");
  expect(await second()).toHaveLength(1);
  await press("z");
  expect(await second()).toHaveLength(2);
  await press("y");
  expect(await second()).toHaveLength(1);
  expect(await page.locator("b:not(h1 b), i").count()).toBe(0);

  await press("d");
  await page.getByRole("alert").getByText("3.png: it is not an image").waitFor();
  await press("Enter");
  await shows("4 of 4");
  await press("d");
  await page.getByText("2 of 4 pictures are labelled").waitFor();
  expect(await page.locator("#command").textContent()).toBe(`npx svmface train ${labels} --out model.svmf`);
  expect(Object.keys(await saved())).toHaveLength(2);
});

test("a change that is undone leaves the picture out of the file, and X takes one out", async (context) => {
  const { page, press, shows, saved } = await startSession(
    context,
    { ...THREE, "1.png": TWO_FACES },
    WITH_MODEL,
  );
  await statusIs(page, "2 suggested");
  await press("s", "Delete", "z", "d");
  await shows("2 of 3");
  for (const undoing of [["z"], ["s", "Delete"]]) {
    await drag(page, [40, 30], [140, 90]);
    expect(Object.keys(await saved())).toEqual(["2.png"]);
    await press(...undoing);
    expect(await saved()).toEqual({});
  }
  await press("Enter");
  await shows("3 of 3");
  expect(await saved()).toEqual({ "2.png": [] });
  await press("a");
  await statusIs(page, "Saved as background");
  await press("x");
  expect(await saved()).toEqual({});
  await page.getByText("0 of 3 done").waitFor();
});

test("a nudge vouches for one suggestion, and the others wait", async (context) => {
  const { page, press, shows, saved } = await startSession(
    context,
    { ...THREE, "1.png": TWO_FACES },
    WITH_MODEL,
  );
  await press("s", "ArrowRight", "d");
  await shows("2 of 3");
  expect((await saved())["1.png"]).toHaveLength(1);
  await press("a");
  await statusIs(page, "1 saved, 1 only suggested");
  await press("s", "s", "k");
  expect((await saved())["1.png"]).toHaveLength(2);
});

test("no unseen picture is saved as background", async (context) => {
  const { page, press, shows, saved } = await startSession(context, {
    ...THREE,
    "4.png": PICTURE,
    "10.png": PICTURE,
  });
  // The second click comes after the next picture has been loaded.
  await page.getByText("Done, next").hover();
  await page.mouse.down();
  await page.mouse.up();
  await shows("2 of 5");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByLabel("Find a picture").fill("4");
  await press("Enter", "Enter");
  await shows("4 of 5");
  expect(await saved()).toEqual({ "1.png": [] });
});

test("a label that is chosen after drawing is for the next box", async (context) => {
  const { page, saved } = await startSession(context, THREE, { names: ["cat", "dog"] });
  await drag(page, [20, 20], [80, 80]);
  await page.getByRole("button", { name: /^2 ?dog$/ }).click();
  await drag(page, [120, 20], [180, 80]);
  expect((await saved())["1.png"].map(([label]) => label)).toEqual(["cat", "dog"]);
});

test("small boxes in a 12-megapixel photo are drawn, moved and resized as meant", async (context) => {
  const { page, saved } = await startSession(context, { "1.jpg": await blank(4000, 3000).jpeg().toBuffer() });
  const boxes = async () => (await saved())["1.jpg"];
  const lefts = [1000, 1045, 1090, 1135];
  for (const x of lefts) await drag(page, [x, 1000], [x + 30, 1030]);
  expect(await boxes()).toEqual(lefts.map((x) => near(["object", x, 1000, 30, 30], -1)));

  await drag(page, [2000, 2000], [2040, 2040]);
  await drag(page, [2020, 2020], [2220, 2120]);
  await drag(page, [2220, 2120], [2320, 2120]);
  expect((await boxes())[4]).toEqual(near(["object", 2300, 2100, 40, 40], -1));
  await drag(page, [2340, 2140], [2400, 2200]);
  expect((await boxes())[4]).toEqual(near(["object", 2300, 2100, 100, 100], -1));
});

test("a box may start inside the last one; a sliding click and a drag in the margin draw nothing", async (context) => {
  const { page, saved } = await startSession(context, THREE);
  await drag(page, [20, 20], [120, 120]);
  await drag(page, [70, 70], [170, 170]);
  for (const [point, right, down] of [
    [[300, 100], 5, 0],
    [[300, 100], 5, 5],
    [[40, 40], 3, 4],
    [[40, 40], 5, 0],
  ]) {
    const [x, y] = await onScreen(page, point);
    await dragOnScreen(page, [x, y], [x + right, y + down]);
  }
  await drag(page, [200, -30], [300, -10]);
  expect((await saved())["1.png"]).toEqual([
    near(["object", 20, 20, 100, 100]),
    near(["object", 70, 70, 100, 100]),
  ]);
});

test("the wheel zooms about the pointer, the right button pans, and boxes land where they are drawn", async (context) => {
  const { page, press, saved } = await startSession(context, THREE);
  const [fixed, other] = [await onScreen(page, [100, 50]), await onScreen(page, [110, 50])];
  await page.mouse.move(...fixed);
  await page.mouse.wheel(0, -600);
  await expect
    .poll(async () => (await onScreen(page, [110, 50]))[0] - fixed[0])
    .toBeGreaterThan(3 * (other[0] - fixed[0]));
  expect(await onScreen(page, [100, 50])).toEqual(fixed.map((value) => expect.closeTo(value, -1)));
  await dragOnScreen(page, [400, 400], [500, 450], "right");
  expect(await onScreen(page, [100, 50])).toEqual(
    [fixed[0] + 100, fixed[1] + 50].map((value) => expect.closeTo(value, -1)),
  );
  await drag(page, [100, 50], [103, 52]);
  expect((await saved())["1.png"]).toEqual([near(["object", 100, 50, 3, 2])]);
  await press("0");
  expect(await onScreen(page, [100, 50])).toEqual(fixed);
});

test("the list is in natural order, can be searched, and keeps its place on reload", async (context) => {
  const names = ["img 2.png", "img 10.png", "IMG 11.png", "other.png"];
  const { page, shows } = await startSession(
    context,
    Object.fromEntries(names.map((name) => [name, PICTURE])),
  );
  const visible = () => page.locator("#pictures button:visible").allTextContents();
  expect(await visible()).toEqual(names);
  await page.getByLabel("Find a picture").fill("img 1");
  expect(await visible()).toEqual(["img 10.png", "IMG 11.png"]);
  await page.getByRole("button", { name: "IMG 11.png" }).click();
  await shows("3 of 4");
  await page.reload();
  await shows("3 of 4");
});

test("labels are renamed, merged and removed on every picture, and the rest keep their keys", async (context) => {
  const { page, press, shows, saved } = await startSession(context, THREE, {
    names: ["cat", "dog", "bird", "owl"],
  });
  for (const key of ["3", "2", "1", "4"]) await press("Escape", key, "n");
  await press("d");
  await shows("2 of 3");
  const answers = ["kitten", undefined, "bird", undefined];
  page.on("dialog", (dialog) => dialog.accept(answers.shift()));
  for (const name of ["Rename cat", "Remove dog", "Rename owl"]) {
    await page.getByLabel(name).click();
    await page.getByLabel(name).waitFor({ state: "detached" });
  }
  expect((await saved())["1.png"].map(([label]) => label)).toEqual(["bird", "kitten", "bird"]);
  await page.reload();
  await shows("2 of 3");
  expect(await page.locator("#labels [aria-pressed]").allTextContents()).toEqual(["1kitten", "3bird"]);
});

test.for([
  ["Russian", { key: "я", code: "KeyZ" }, "z"],
  ["German", { key: "z", code: "KeyY" }, "z"],
  ["French", { key: "a", code: "KeyQ" }, "a"],
  ["French", { key: "é", code: "Digit2" }, "2"],
  ["French", { key: "&", code: "Digit1" }, "1"],
  ["Dvorak", { key: ";", code: "KeyZ" }, ";"],
  ["Korean", { key: "Process", code: "KeyD" }, "d"],
])("a key of a %s keyboard has its meaning", ([, event, key]) => {
  expect(keyOf(event)).toBe(key);
});

test("the page obeys the keys of a Russian keyboard", async (context) => {
  const { page, shows } = await startSession(context, THREE);
  await page.dispatchEvent("body", "keydown", { key: "в", code: "KeyD" });
  await shows("2 of 3");
  expect(await page.locator("#name").textContent()).toBe("2.png");
});
