import { cpSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, preview } from "vite";
import { beforeAll, expect, test } from "vitest";
import { openPage } from "../browser.js";
import { expectAstronaut, install, TARBALLS } from "./project.js";

const MAX_GZIPPED_BYTES = 350_000;
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

let [root, chunks] = ["", []];
beforeAll(async () => {
  root = await install({ "@svmface/face": TARBALLS["@svmface/face"] });
  cpSync(join(import.meta.dirname, "app"), root, { recursive: true });
  const { output } = await build({ root, logLevel: "error", worker: { format: "es" } });
  chunks = output.filter(({ type }) => type === "chunk");
});

test("@svmface/face runs on a page and in a module worker, under a strict policy", async (context) => {
  const server = await preview({
    root,
    preview: { port: 0, headers: { "Content-Security-Policy": POLICY } },
  });
  context.onTestFinished(() => server.close());
  const { page, errors } = await openPage(context, server.resolvedUrls.local[0]);
  const outcome = async () => errors[0] ?? page.evaluate(() => globalThis.found);
  await expect.poll(outcome, { timeout: 30_000 }).toHaveProperty("onPage");
  const { onPage, inWorker } = await outcome();
  expectAstronaut(onPage[0]);
  expect(inWorker).toEqual(onPage);
});

test("its bundle holds no trainer, no other library and nothing of Node's", () => {
  const modules = chunks.flatMap(({ moduleIds }) => moduleIds);
  expect(modules.filter((id) => /node:|browser-external|dist\/build\./.test(id))).toEqual([]);
  const libraries = modules.flatMap((id) => /node_modules\/((@[^/]+\/)?[^/]+)/.exec(id)?.[1] ?? []);
  const allowed = ["face", "checks", "detector", "rsv-cascade", "integral-image", "image", "kernel", "simd"];
  expect(libraries).toContain("@svmface/face");
  expect(libraries.filter((name) => !allowed.includes(name.replace("@svmface/", "")))).toEqual([]);
});

test("its bundle is small, model included", () => {
  const bytes = gzipSync(chunks.map(({ code }) => code).join("")).length;
  console.log(`A page with @svmface/face has ${bytes} bytes of script, gzipped.`);
  expect(bytes).toBeLessThanOrEqual(MAX_GZIPPED_BYTES);
});
