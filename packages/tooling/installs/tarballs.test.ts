import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { exampleOf, runSnippet } from "../snippets.js";
import { PACKAGES, ROOT } from "../workspace.js";
import { expectMainJob, install, TARBALLS, tool, typeCheck } from "./project.js";

const scriptsOf = ({ exports }) => Object.keys(exports).filter((path) => !path.endsWith(".wasm"));
const importsOf = (manifest) => scriptsOf(manifest).map((path) => manifest.name + path.slice(1));

describe.for(PACKAGES)("$name", ({ manifest }) => {
  const tarball = TARBALLS[manifest.name];

  test("passes publint and attw", async () => {
    await tool(ROOT, "publint", "run", tarball, "--strict");
    await tool(
      ROOT,
      "attw",
      tarball,
      "--profile",
      "node16",
      "--no-definitely-typed",
      "--entrypoints",
      ...scriptsOf(manifest),
    );
  });

  test("loads with only its own dependencies, and has the same exports in ESM and CJS", async () => {
    const folder = await install({ [manifest.name]: tarball });
    const code = importsOf(manifest)
      .map(
        (path, i) =>
          `import * as entry${i} from "${path}";\nconsole.log(Object.keys(entry${i}).filter((key) => key !== "default").sort());`,
      )
      .join("\n");
    const printed = await runSnippet(folder, code);
    expect(printed).not.toContain("[]");
    expect(await runSnippet(folder, code, "cjs")).toBe(printed);
    expect(existsSync(join(folder, "node_modules", manifest.name, "README.md"))).toBe(true);
  });
});

describe("all together", () => {
  let folder = "";
  beforeAll(async () => {
    folder = await install(TARBALLS);
  });

  test("do the main job", () => expectMainJob(folder, "@svmface/"));

  test.for(PACKAGES)("run the README of $name from CJS", (each) =>
    runSnippet(folder, exampleOf(each), "cjs"),
  );

  test("have types that fit the READMEs, from ESM and CJS", async () => {
    const everything = PACKAGES.flatMap(({ manifest }) => importsOf(manifest)).map(
      (path, i) => `export * as entry${i} from "${path}";`,
    );
    const files = [
      ...PACKAGES.map((each) => [`${each.name}.mts`, exampleOf(each)]),
      ...["all.mts", "all.cts"].map((name) => [name, everything.join("\n")]),
    ];
    for (const [name, code] of files) writeFileSync(join(folder, name), code);
    await typeCheck(
      folder,
      files.map(([name]) => name),
    );
  });
});
