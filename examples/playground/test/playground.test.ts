import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { encodeModel } from "@svmface/detector";
import { detectFaces, faceModel } from "@svmface/face";
import { readImage } from "@svmface/node";
import sharp from "sharp";
import { build, preview } from "vite";
import { beforeAll, expect, test } from "vitest";
import { ASTRONAUT, blank, folderOf, storedAs } from "../../../packages/node/test/scratch.js";
import { openPage } from "../../../packages/tooling/browser.js";

let url = "";
beforeAll(async () => {
  const root = fileURLToPath(new URL("..", import.meta.url));
  const config = { root, logLevel: "error", build: { outDir: folderOf() }, preview: { port: 0 } };
  await build(config);
  const server = await preview(config);
  [url] = server.resolvedUrls.local;
  return () => server.close();
});

const FLAT = await blank(90, 60).png().toBuffer();
const POLL = { timeout: 20_000 };

async function open(context, { path = "", prepare = undefined, first = /face: [1-9] found/ } = {}) {
  const { page, requests, errors } = await openPage(context, url + path, prepare);
  context.onTestFinished(() => expect(errors).toEqual([]));
  const sees = (text) => page.getByText(text).waitFor();
  const choose = (id, name, bytes) =>
    page.setInputFiles(id, { name, mimeType: "", buffer: Buffer.from(bytes) });
  await sees(first);
  return { page, requests, sees, choose };
}

/** Runs in the page. It keeps the camera's tracks, and holds each stream back while `held` is a pending promise. */
function watchCamera() {
  const { mediaDevices } = navigator;
  // The blank page that a tab starts with has none.
  if (!mediaDevices) return;
  const open = mediaDevices.getUserMedia.bind(mediaDevices);
  globalThis.tracks = [];
  mediaDevices.getUserMedia = async (constraints) => {
    const stream = await open(constraints);
    await globalThis.held;
    globalThis.tracks.push(...stream.getTracks());
    return stream;
  };
}
const trackStates = (page) => page.evaluate(() => globalThis.tracks.map(({ readyState }) => readyState));

/** Runs in the page. Until `release` is called, `held` is pending. */
function hold() {
  globalThis.held = new Promise((resolve) => {
    globalThis.release = resolve;
  });
}

test("main flow: photos, models and the camera, with no request to another host", async (context) => {
  const { page, requests, sees, choose } = await open(context, { prepare: watchCamera });
  const modelInUse = () => page.locator("#models").evaluate((menu) => menu.selectedOptions[0].text);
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
  expect([await modelInUse(), await page.locator("#error").textContent()]).toEqual(["mine.svmf", ""]);

  await page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "flat.png"));
      dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
    },
    [...FLAT],
  );
  await sees("head: 0 found");
  await choose("#photo", "sideways.png", await storedAs(ASTRONAUT, 6));
  await sees(/head: [1-9] found/);
  for (const name of (await page.locator("#models option").allTextContents()).slice(0, -1)) {
    await page.selectOption("#models", { label: name });
    await page
      .getByRole("status")
      .getByText(/face: [1-9] found/)
      .waitFor();
  }

  await page.click("#camera");
  await sees("ms for 640×480");
  await sees("Stop the camera");
  const frame = () => page.locator("#picture").evaluate((canvas) => canvas.toDataURL("image/jpeg", 0.1));
  const first = await frame();
  await expect.poll(async () => (await frame()) !== first, POLL).toBe(true);
  await page.click("#camera");
  await sees("ms for 320×320");
  expect(await trackStates(page)).toEqual(["ended"]);
  expect(requests.filter((each) => !each.startsWith(url))).toEqual([]);
});

test("every track ends after a double click, a photo, or a camera that is unplugged", async (context) => {
  const { page, sees, choose } = await open(context, { prepare: watchCamera });
  await page.evaluate(hold);
  await page.dblclick("#camera");
  await page.evaluate(() => globalThis.release());
  await expect.poll(() => trackStates(page), POLL).toEqual(["ended"]);
  expect(await page.getAttribute("#camera", "aria-pressed")).toBe("false");

  await page.click("#camera");
  await sees("Stop the camera");
  await choose("#photo", "flat.png", FLAT);
  await sees("ms for 90×60");
  await page.click("#camera");
  await sees("Stop the camera");
  await page.evaluate(() => globalThis.tracks.at(-1).dispatchEvent(new Event("ended")));
  await sees("The camera was disconnected.");
  expect(await trackStates(page)).toEqual(["ended", "ended", "ended"]);
  expect(await page.textContent("#camera")).toBe("Camera");
});

test("a page without HTTPS, and a worker that fails to load, get a sentence", async (context) => {
  const { page, sees } = await open(context, { prepare: () => delete Navigator.prototype.mediaDevices });
  await page.click("#camera");
  await sees("only over HTTPS");
  await page.route("**/worker-*.js", (route) => route.abort());
  await page.reload();
  await sees("worker failed to load");
  expect(await page.getByRole("status").textContent()).toBe("Not running");
});

/** Runs in the page. Decoding a file named slow.png, or a copy of a picture 320 wide, waits for `held`. */
function slowDecoding() {
  const decode = createImageBitmap;
  globalThis.createImageBitmap = async (source) => {
    if (source.name === "slow.png" || source.width === 320) await globalThis.held;
    globalThis.decoded = source.name;
    return decode(source);
  };
}

test("during a slow run the old result is not shown as current, and the slider is", async (context) => {
  const { page, sees } = await open(context, { prepare: slowDecoding });
  await page.evaluate(hold);
  await page.fill("#maxRoll", "180");
  expect(await page.getByRole("status").textContent()).toBe("Working…");
  expect(await page.getAttribute("main", "aria-busy")).toBe("true");
  expect([await page.textContent("#maxRoll-value"), await page.inputValue("#maxRoll")]).toEqual([
    "±180°",
    "180",
  ]);
  await page.evaluate(() => globalThis.release());
  await sees(/face: [1-9] found/);
});

test("a slow earlier photo does not replace a later one", async (context) => {
  const { page, sees, choose } = await open(context, { prepare: slowDecoding });
  await page.evaluate(hold);
  await choose("#photo", "slow.png", await blank(70, 70).png().toBuffer());
  await choose("#photo", "flat.png", FLAT);
  await sees("ms for 90×60");
  await page.evaluate(() => globalThis.release());
  await page.waitForTimeout(500);
  await page.fill("#threshold", "0.9");
  await sees("face: 0 found");
  expect(await page.textContent("#time")).toContain("90×60");
});

test("the smallest size goes back to automatic by its button, and with a new photo", async (context) => {
  const { page, sees, choose } = await open(context);
  const undoings = [
    () => page.getByLabel("Smallest size: automatic").click(),
    () => choose("#photo", "again.jpg", readFileSync(ASTRONAUT)),
  ];
  for (const undo of undoings) {
    await page.fill("#minSize", "240");
    await sees("face: 0 found");
    await undo();
    await sees(/face: [1-9] found/);
  }
  expect(await page.getAttribute("#minSize-auto", "aria-pressed")).toBe("true");
});

test("a small face at the top edge has its whole score drawn", async (context) => {
  const recordText = () => {
    CanvasRenderingContext2D.prototype.fillText = (text, x, y) =>
      Object.assign(globalThis, { drawn: { text, x, y } });
  };
  const { page, sees, choose } = await open(context, { prepare: recordText });
  const face = sharp(ASTRONAUT).extract({ left: 100, top: 48, width: 90, height: 90 });
  await choose("#photo", "top.png", await face.extend({ right: 1800, bottom: 400 }).png().toBuffer());
  await sees("ms for 1890×490");
  const { text, x, y } = await page.evaluate(() => globalThis.drawn);
  expect(text).toMatch(/^[01]\.\d\d$/);
  expect([x >= 12 && x < 50, y >= 11 && y < 20]).toEqual([true, true]);
  expect((await page.locator("#picture").boundingBox()).width).toBeGreaterThan(700);
});

/** Runs in the page. It makes the best detection of every result a cat, and keeps the texts that are drawn. */
function relabel() {
  const listen = Worker.prototype.addEventListener;
  globalThis.Worker = class extends Worker {
    constructor(...parameters) {
      super(...parameters);
      listen.call(this, "message", ({ data }) => Object.assign(data.value.detections[0], { label: "cat" }));
    }
  };
  globalThis.texts = [];
  CanvasRenderingContext2D.prototype.fillText = (text) => globalThis.texts.push(text);
}

test("each detection is counted and tagged under its own label", async (context) => {
  const { page, sees, choose } = await open(context, { prepare: relabel, first: /cat: 1/ });
  const three = sharp(ASTRONAUT).extend({ right: 640, extendWith: "repeat" });
  await choose("#photo", "three.png", await three.png().toBuffer());
  await page.fill("#threshold", "0.5");
  await sees("face: 2, cat: 1 found");
  const tags = await page.evaluate(() => globalThis.texts.slice(-3));
  expect(tags.map((tag) => tag.replace(/ [01]\.\d\d$/, ""))).toEqual(["face", "face", "cat"]);
});

test("a phone gets no sideways scrolling, and sliders that a finger can hold", async (context) => {
  for (const [path, first] of [
    ["", /face: [1-9] found/],
    ["svm.html", /\d+ support vectors$/],
  ]) {
    const { page } = await open(context, { path, first });
    await page.setViewportSize({ width: 360, height: 700 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth), POLL).toBe(360);
    const heights = await page.getByRole("slider").evaluateAll((all) => all.map((one) => one.offsetHeight));
    expect(heights.length).toBeGreaterThan(1);
    expect(Math.min(...heights)).toBeGreaterThanOrEqual(40);
  }
});

test("a hidden photo and a crop can be downloaded", async (context) => {
  const { page, sees } = await open(context);
  async function downloadBy(name) {
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name }).click(),
    ]);
    return readImage(await file.path());
  }
  await page.selectOption("#job", "fill");
  await sees(/face: \d+ hidden/);
  const hidden = await downloadBy("Download");
  expect([hidden.width, detectFaces(hidden, { threshold: 0.9 }).length]).toEqual([320, 0]);
  await page.selectOption("#job", "crop");
  expect(detectFaces(await downloadBy("Download crop 1"))[0].width).toBeGreaterThan(110);
});

test("main flow: clicked points get a boundary, and a reduced set that a slider shrinks", async (context) => {
  const { page, sees } = await open(context, { path: "svm.html", first: /\d+ support vectors$/ });
  async function agreementAt(size) {
    await page.fill("#size", String(size));
    await sees(new RegExp(`^${size} vectors agree`));
    return Number(/([\d.]+)%/.exec(await page.textContent("#agreement"))[1]);
  }
  const [many, one] = [await agreementAt(12), await agreementAt(1)];
  expect(many).toBeGreaterThan(90);
  expect(one).toBeLessThan(many - 5);

  await page.getByText("Clear").click();
  await sees("Add points of two classes");
  const places = { Orange: [0.2, 0.2], Blue: [0.8, 0.2], White: [0.5, 0.8] };
  const { width } = await page.locator("#full").boundingBox();
  for (const [name, [x, y]] of Object.entries(places)) {
    await page.getByRole("button", { name }).click();
    await page.click("#full", { position: { x: x * width, y: y * width } });
  }
  await sees("3 support vectors");
  const redMinusBlue = await page.locator("#full").evaluate(
    (canvas, places) =>
      places.map(([x, y]) => {
        const [red, , blue] = canvas
          .getContext("2d")
          .getImageData(x * canvas.width, (y + 0.06) * canvas.height, 1, 1).data;
        return Math.sign(Math.round((red - blue) / 50)) + 0;
      }),
    Object.values(places),
  );
  expect(redMinusBlue).toEqual([1, -1, 0]);
});
