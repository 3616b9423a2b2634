// Runs `svmface svm` in this process, on files in a folder of the test file's own.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, vi } from "vitest";
import { runSvm } from "../src/svm.js";

const folder = mkdtempSync(join(tmpdir(), "svm-"));
afterAll(() => rmSync(folder, { recursive: true }));

export const at = (name) => join(folder, name);

export function write(name, content) {
  writeFileSync(at(name), content);
  return at(name);
}

/** What it printed to stdout, and its notes on stderr. */
export async function svmface(...args) {
  const spies = ["log", "error"].map((name) => vi.spyOn(console, name).mockImplementation(() => {}));
  try {
    await runSvm(args);
    const [printed, notes] = spies.map((spy) => spy.mock.calls.map(([line]) => `${line}\n`).join(""));
    return { printed, notes };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

export const libsvm = (command, ...args) =>
  execFileSync(`svm-${command}`, args, { encoding: "utf8", stdio: "pipe" });

export const numbersIn = (content) => content.trim().split(/\s+/).map(Number).filter(Number.isFinite);

/** The numbers after each "name = ". */
export const valuesOf = (log, name) =>
  [...log.matchAll(new RegExp(`\\b${name} ?= ?([-\\d.]+)`, "g"))].map((match) => Number(match[1]));
