import { readFileSync } from "node:fs";
import { basename } from "node:path";

// Every script that the current package exports is built from the source file of that name.
const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const scripts = Object.values(exports).flatMap((target) => target.import?.default ?? []);

export default {
  entry: scripts.map((file) => `src/${basename(file, ".js")}.ts`),
  format: ["esm", "cjs"],
  dts: true,
  clean: true,
  splitting: true,
  shims: true,
  // Without this, CJS gets require() in place of import(), and cannot load a library that is only ESM.
  treeshake: true,
};
