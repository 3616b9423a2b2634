import { fileURLToPath } from "node:url";
import { encodeModel } from "@svmface/detector";
import { faceModel } from "@svmface/face";
import { createServer } from "vite";
import { expect, test } from "vitest";
import { ASTRONAUT, blank, folderOf, storedAs } from "../../../packages/node/test/scratch.js";
import { openPage } from "../../../packages/tooling/browser.js";

test("the playground takes photos, models and the camera, and asks no other host", async (context) => {
  const root = fileURLToPath(new URL("..", import.meta.url));
  const server = await createServer({ root, cacheDir: folderOf(), logLevel: "error", server: { port: 0 } });
  context.onTestFinished(() => server.close());
  const [url] = (await server.listen()).resolvedUrls.local;
  const { page, requests, errors } = await openPage(context, url);
  const sees = (text) => page.getByText(text).waitFor();
  const choose = (id, name, bytes) =>
    page.setInputFiles(id, { name, mimeType: "", buffer: Buffer.from(bytes) });

  await sees(/face: [1-9] found/);
  await sees(/[\d.]+ ms for 320×320/);
  const shares = (await page.locator("#legend span:last-child").allTextContents()).map(Number.parseFloat);
  expect(shares.reduce((a, b) => a + b)).toBeCloseTo(100, 1);
  expect(shares[0]).toBeGreaterThan(50);
  expect(shares.at(-1)).toBeGreaterThan(0);

  await choose("#photo", "<b>notes.jpg", "text");
  await sees("<b>notes.jpg is not an image");
  await choose("#model", "notes.svmf", "text");
  await sees("Cannot load notes.svmf.");
  await choose("#model", "mine.svmf", encodeModel({ ...faceModel(), label: "head" }));
  await sees(/head: [1-9] found/);
  expect(await page.locator("#error").textContent()).toBe("");

  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "flat.png"));
      return transfer;
    },
    [...(await blank(90, 60).png().toBuffer())],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await sees("head: 0 found");
  await choose("#photo", "sideways.png", await storedAs(ASTRONAUT, 6));
  await sees(/head: [1-9] found/);

  await page.getByText("Camera").click();
  await sees("ms for 640×480");
  const frame = () => page.locator("#picture").evaluate((canvas) => canvas.toDataURL("image/jpeg", 0.1));
  const first = await frame();
  await expect.poll(async () => (await frame()) !== first, { timeout: 20_000 }).toBe(true);
  await page.getByText("Camera").click();
  await sees("ms for 320×320");

  expect(page.workers()).toHaveLength(1);
  expect(requests.filter((each) => !each.startsWith(url))).toEqual([]);
  expect(errors).toEqual([]);
});
