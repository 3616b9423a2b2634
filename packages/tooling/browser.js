import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { afterAll } from "vitest";
import { needsProgram } from "./needs.js";

const onPath = (program) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);

/** How to start each headless browser, with a made-up camera that needs no permission. */
const LAUNCHERS = {
  chromium: (executablePath) =>
    chromium.launch({
      executablePath,
      args: ["--disable-gpu", "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"],
    }),
  "firefox-esr": (executablePath) =>
    firefox.launch({
      executablePath,
      channel: "moz-firefox",
      firefoxUserPrefs: { "media.navigator.streams.fake": true, "media.navigator.permission.disabled": true },
    }),
};

/** The tests of one file share a browser, but no storage. */
let launched;
afterAll(async () => (await launched)?.close());

/**
 * A page that lasts for one test, with lists of what it has requested and of its uncaught errors. The browser is the one
 * that TEST_BROWSER names, or chromium. `prepare` runs in the page before its own scripts.
 */
export async function openPage(context, url, prepare = undefined) {
  const { TEST_BROWSER: program = "chromium" } = process.env;
  needsProgram(context, program, "--version");
  launched ??= LAUNCHERS[program](onPath(program));
  const page = await (await launched).newPage({ viewport: { width: 1200, height: 800 } });
  context.onTestFinished(() => page.close());
  const [requests, errors] = [[], []];
  page.context().on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => /Content Security Policy/.test(line.text()) && errors.push(line.text()));
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  return { page, requests, errors };
}
