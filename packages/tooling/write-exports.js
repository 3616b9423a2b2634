// Brings the root's package.json and tsconfig.json into line with the packages' manifests.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT_FIELDS, SOURCE_PATHS } from "./exports.js";
import { ROOT } from "./workspace.js";

function update(name, change) {
  const path = join(ROOT, name);
  const json = JSON.parse(readFileSync(path, "utf8"));
  change(json);
  writeFileSync(path, `${JSON.stringify(json, undefined, 2)}\n`);
}

update("package.json", (manifest) => Object.assign(manifest, ROOT_FIELDS));
update("tsconfig.json", ({ compilerOptions }) => Object.assign(compilerOptions, { paths: SOURCE_PATHS }));
