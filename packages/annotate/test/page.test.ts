import { readFileSync, writeFileSync } from "node:fs";
import { serveAnnotator } from "@svmface/annotate";
import { faceModel } from "@svmface/face";
import { readLabels } from "@svmface/node";
import { expect, test } from "vitest";
import { ASTRONAUT, blank, folderOf } from "../../node/test/scratch.js";
import { openPage } from "../../tooling/browser.js";
import { drag, statusIs } from "./gestures.js";

test("boxes are suggested, drawn, changed and saved", async (context) => {
  const picture = await blank(400, 200).png().toBuffer();
  const folder = folderOf({
    "1.jpg": readFileSync(ASTRONAUT),
    "2 <b>&#.png": picture,
    "3.png": "damaged",
    "4.png": picture,
  });
  const { url, labels, close } = await serveAnnotator(folder, { models: [faceModel()], names: ["<i>cat"] });
  context.onTestFinished(close);
  const { page, errors } = await openPage(context, url);
  const saved = async () => (await readLabels(labels)).map(({ boxes }) => boxes);
  async function afterKeys(...keys) {
    for (const key of keys) await page.keyboard.press(key);
    await statusIs(page, "Saved");
    return (await saved())[1];
  }

  await statusIs(page, "suggested");
  await page.keyboard.press("Enter");
  await statusIs(page, "Not labelled");
  expect((await saved())[0][0].label).toBe("face");

  const near = (box) =>
    Object.fromEntries(Object.entries(box).map(([side, value]) => [side, expect.closeTo(value, 0)]));
  await drag(page, [140, 90], [40, 30]);
  expect(await afterKeys()).toMatchObject([
    { ...near({ x: 40, y: 30, width: 100, height: 60 }), label: "<i>cat" },
  ]);
  await drag(page, [140, 90], [160, 100]);
  await drag(page, [100, 60], [110, 65]);
  expect(await afterKeys()).toMatchObject([near({ x: 50, y: 35, width: 120, height: 70 })]);
  expect((await afterKeys("n", "ArrowRight", "Alt+ArrowUp", "Shift+ArrowDown", "2", "i"))[1]).toMatchObject({
    ...near({ x: 144, y: 64, width: 120, height: 74 }),
    label: "face",
    ignore: true,
  });
  expect(await afterKeys("s", "Delete")).toMatchObject([{ label: "face" }]);
  expect(await afterKeys("z")).toHaveLength(2);
  expect(await page.locator("b:not(h1 b), i").count()).toBe(0);

  await page.keyboard.press("d");
  await page.getByRole("alert").getByText("3.png: it is not an image").waitFor();
  await page.keyboard.press("Enter");
  await statusIs(page, "Not labelled");
  expect(await saved()).toHaveLength(2);

  writeFileSync(labels, "not JSON any more");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("Cannot read").waitFor();
  await statusIs(page, "Not saved yet");
  expect(readFileSync(labels, "utf8")).toBe("not JSON any more");
  expect(errors).toEqual([]);
});
