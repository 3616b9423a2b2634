// Runs on the built packages, so it needs `npm run build`.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../../node/test/scratch.js";
import { addPhotos, exampleOf, runSnippet } from "../snippets.js";
import { PACKAGES, ROOT } from "../workspace.js";

test.for(PACKAGES)("the example in the README of $name runs", async (each) => {
  const folder = folderOf();
  addPhotos(folder);
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  expect(exampleOf(each)).toContain(`"${each.manifest.name}`);
  await expect(runSnippet(folder, exampleOf(each))).resolves.not.toMatch(/\bNaN\b/);
});
