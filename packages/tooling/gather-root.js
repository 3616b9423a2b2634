// npm installs only the root package from a git URL. So this copies every built package into the root's dist/, and points
// their imports of each other at the copies. The root's exports then offer @svmface/face as svmface/face, and so on.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGES, ROOT } from "./workspace.js";

const SIBLING = /(?<=\b(?:from |import |import\(|require\()["'])@svmface\/([\w-]+)(?:\/([\w-]+))?/g;

rmSync(join(ROOT, "dist"), { recursive: true, force: true });
for (const { name, folder } of PACKAGES) {
  const copy = join(ROOT, "dist", name);
  // The README is there for the terms of the face models.
  for (const part of ["dist", "bin", "wasm", "README.md"].filter((each) => existsSync(join(folder, each))))
    cpSync(join(folder, part), join(copy, part), {
      recursive: true,
      filter: (path) => !/wasm.[\w-]+\.ts$/.test(path),
    });
  for (const file of readdirSync(join(copy, "dist"))) {
    const path = join(copy, "dist", file);
    const extension = /\.c[jt]s$/.test(file) ? "cjs" : "js";
    const relink = (_, sibling, entry = "index") => `../../${sibling}/dist/${entry}.${extension}`;
    writeFileSync(path, readFileSync(path, "utf8").replace(SIBLING, relink));
  }
}
