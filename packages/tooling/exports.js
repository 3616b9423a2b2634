// What the root's manifest and tsconfig.json must say about the packages. `npm run exports` writes it there.
import { basename } from "node:path";
import { PACKAGES } from "./workspace.js";

/** Every subpath that a package exports, as `{ name, subpath, target }`, but for its main and internal entries. */
const SUBPATHS = PACKAGES.flatMap(({ name, manifest }) =>
  Object.entries(manifest.exports)
    .filter(([path]) => path !== "." && path !== "./internal")
    .map(([path, target]) => ({ name, subpath: `${name}/${basename(path)}`, target })),
);

/** A package's target, within the copy that gather-root.js makes. */
function copied(name, target) {
  if (typeof target === "string") return `./dist/${name}/${target.slice(2)}`;
  return { import: copied(name, target.import.default), require: copied(name, target.require.default) };
}

const gathered = (field) =>
  Object.fromEntries(
    PACKAGES.flatMap(({ manifest }) => Object.entries(manifest[field] ?? {}))
      .filter(([name]) => !name.startsWith("@svmface/"))
      .sort(([a], [b]) => a.localeCompare(b, "en")),
  );

export const ROOT_FIELDS = {
  exports: {
    "./*": { import: "./dist/*/dist/index.js", require: "./dist/*/dist/index.cjs" },
    ...Object.fromEntries(
      SUBPATHS.map(({ name, subpath, target }) => [`./${subpath}`, copied(name, target)]),
    ),
    "./package.json": "./package.json",
  },
  dependencies: gathered("dependencies"),
  peerDependencies: gathered("peerDependencies"),
  peerDependenciesMeta: gathered("peerDependenciesMeta"),
};

export const SOURCE_PATHS = {
  ...Object.fromEntries(
    SUBPATHS.filter(({ target }) => target.import).map(({ name, subpath }) => [
      `@svmface/${subpath}`,
      [`./packages/${name}/src/${basename(subpath)}.ts`],
    ]),
  ),
  "@svmface/*/internal": ["./packages/*/src/internal.ts"],
  "@svmface/*": ["./packages/*/src/index.ts"],
};
