// Tests that need data or a program from outside the repository skip where it is absent, but never in CI.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path under the `shared` folder that lies beside the checkout. */
export const shared = (path) => fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));

function skipUnless(context, present, name) {
  if (present) return;
  if (process.env.CI) throw new Error(`${name} is missing, and CI skips nothing`);
  console.warn(`Skipped "${context.task.name}": ${name} is missing.`);
  context.skip();
}

/** Returns `shared(path)`, or skips the test whose vitest `context` is given. */
export function needsShared(context, path) {
  skipUnless(context, existsSync(shared(path)), `../shared/${path}`);
  return shared(path);
}

/** Skips the test unless the program is on the PATH. */
export function needsProgram(context, program, harmlessFlag = "--help") {
  skipUnless(
    context,
    !spawnSync(program, [harmlessFlag], { stdio: "ignore" }).error,
    `The program ${program}`,
  );
}
