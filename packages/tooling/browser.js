import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { needsProgram } from "./needs.js";

/** Starts the headless `chromium` that is on the PATH. */
export function launchChromium(args = []) {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({ executablePath: places.find(existsSync), args: ["--disable-gpu", ...args] });
}

/** A page that lasts for one test, with lists of what it has requested and of its uncaught errors. */
export async function openPage(context, url, args = []) {
  needsProgram(context, "chromium", "--version");
  const browser = await launchChromium(args);
  context.onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  const [requests, errors] = [[], []];
  page.context().on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => /Content Security Policy/.test(line.text()) && errors.push(line.text()));
  await page.goto(url);
  return { page, requests, errors };
}
