// After a change to a public entry, name the export in its README, and run: npx vitest run surfaces --update
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PACKAGES, publicEntriesOf } from "../workspace.js";

/** A package's README, and the pages of the manual that it links to. */
function docsOf(folder) {
  const readme = readFileSync(join(folder, "README.md"), "utf8");
  const pages = readme.match(/(?<=\]\()\.\.\/\.\.\/docs\/[\w-]+\.md/g) ?? [];
  return [
    readme,
    ...pages
      .map((page) => join(folder, page))
      .filter(existsSync)
      .map((page) => readFileSync(page, "utf8")),
  ].join("\n");
}

/** The words that a page shows as code. */
const codeWordsOf = (page) =>
  new Set(page.match(/```.*?```|`[^`]+`/gs).flatMap((code) => code.match(/\w+/g) ?? []));

describe.for(PACKAGES)("$name", async ({ name, folder, manifest }) => {
  const entries = await Promise.all(
    publicEntriesOf(manifest).map(async (path) => {
      const source = join(folder, "src", `${path === "." ? "index" : path}.ts`);
      return { path: manifest.name + path.slice(1), names: Object.keys(await import(source)).sort() };
    }),
  );

  test("exports what its list says", () => {
    const list = entries.flatMap(({ path, names }) => [path, ...names.map((each) => `  ${each}`)]);
    return expect(`${list.join("\n")}\n`).toMatchFileSnapshot(`surfaces/${name}.txt`);
  });

  test("names every export in its docs", () => {
    const shown = codeWordsOf(docsOf(folder));
    expect(entries.flatMap(({ names }) => names).filter((each) => !shown.has(each))).toEqual([]);
  });
});
