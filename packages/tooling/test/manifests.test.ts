import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { subset } from "semver";
import { expect, test } from "vitest";
import { ROOT_FIELDS, SOURCE_PATHS } from "../exports.js";
import { PACKAGES, ROOT, readManifest } from "../workspace.js";

const readJson = (name) => JSON.parse(readFileSync(join(ROOT, name), "utf8"));
const root = readManifest(ROOT);
const locked = readJson("package-lock.json").packages;

const DOCS = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
  ...PACKAGES.map(({ name }) => `packages/${name}/README.md`),
]
  .filter((path) => path.endsWith(".md") && existsSync(join(ROOT, path)))
  .map((path) => readFileSync(join(ROOT, path), "utf8"))
  .join("\n");

test("the root's manifest and tsconfig.json are as `npm run exports` writes them", () => {
  for (const [field, value] of Object.entries(ROOT_FIELDS)) expect(root[field]).toEqual(value);
  expect(readJson("tsconfig.json").compilerOptions.paths).toEqual(SOURCE_PATHS);
});

test("the root exports every .wasm that the docs name", () => {
  const named = DOCS.match(/(?<=svmface)\/[\w-]+\/[\w-]+\.wasm/g);
  expect(named.filter((path) => !root.exports[`.${path}`])).toEqual([]);
});

test("no page installs a package that is not published", () => {
  expect(DOCS.match(/(install|add| i) @svmface.*/g)).toBeNull();
});

/** The lockfile's entries for these packages, and for all that they need. */
function withNeeds(names, found = new Map()) {
  for (const name of names.filter((each) => !found.has(each))) {
    const entry = locked[`node_modules/${name}`];
    found.set(name, entry?.link ? locked[entry.resolved] : entry);
    withNeeds(Object.keys(found.get(name)?.dependencies ?? {}), found);
  }
  return found;
}

// Installing the root from git builds it, so it needs the tools as well.
test.for([root, ...PACKAGES.map(({ manifest }) => manifest)])(
  "$name claims no version of Node that a dependency refuses",
  ({ engines, dependencies, devDependencies }) => {
    const refusing = [...withNeeds(Object.keys({ ...dependencies, ...devDependencies }))]
      .map(([name, entry]) => [name, entry?.engines?.node ?? "*"])
      .filter(([, range]) => !subset(engines.node, range));
    expect(refusing).toEqual([]);
  },
);
