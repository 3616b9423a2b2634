import { execFile } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { ROOT } from "./workspace.js";

/** Resolves to what a program prints. If it fails, the error holds all of that. */
export const run = (cwd, program, ...args) =>
  new Promise((resolve, reject) =>
    execFile(program, args, { cwd, maxBuffer: 2 ** 26 }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    ),
  );

/** The first TypeScript block of a package's README. */
export function exampleOf({ name, folder }) {
  const code = /^```ts\r?\n(.*?)^```/ms.exec(readFileSync(join(folder, "README.md"), "utf8"))?.[1];
  if (!code) throw new Error(`The README of ${name} has no \`\`\`ts block.`);
  return code;
}

/** Gives a folder the files that examples may read: examples/demo, and its photo as photo.jpg. */
export function addPhotos(folder) {
  cpSync(join(ROOT, "examples/demo"), join(folder, "examples/demo"), { recursive: true });
  cpSync(join(ROOT, "examples/demo/astronaut.jpg"), join(folder, "photo.jpg"));
}

/** CommonJS has no top-level await, so what follows the imports goes into a function. */
function withoutTopLevelAwait(code) {
  const imports = /^ *import [^;]*;/gm;
  return `${code.match(imports).join("\n")}\n(async () => {${code.replace(imports, "")}})();`;
}

/**
 * Runs TypeScript in a folder, as an ES module or as CommonJS, and resolves to what it prints. As under a strict
 * Content Security Policy, it cannot build code from strings.
 */
export function runSnippet(folder, code, format = "esm") {
  const isModule = format === "esm";
  const file = join(folder, isModule ? "snippet.mjs" : "snippet.cjs");
  writeFileSync(
    file,
    transformSync(isModule ? code : withoutTopLevelAwait(code), { loader: "ts", format }).code,
  );
  // Early versions of Node 20 cannot require an ES module.
  const flags = process.features.require_module ? ["--no-experimental-require-module"] : [];
  return run(folder, process.execPath, "--disallow-code-generation-from-strings", ...flags, file);
}
