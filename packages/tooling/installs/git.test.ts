// Runs the commands of docs/install.md on the last commit, with the package managers that it names.
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { folderOf } from "../../node/test/scratch.js";
import { run, runSnippet } from "../snippets.js";
import { PACKAGES, publicEntriesOf, ROOT, readManifest } from "../workspace.js";
import { createProject, expectMainJob, install, typeCheck } from "./project.js";

const MANAGERS = { npm: "12", pnpm: "12", bun: "1" };

const [fromGit, makeTarball, addTarball] = readFileSync(join(ROOT, "docs/install.md"), "utf8")
  .replaceAll("GIT_URL", pathToFileURL(ROOT).href)
  .match(/(?<=```sh\n).*?(?=\n```)/gs);
const { version, exports } = readManifest(ROOT);

const shell = (folder, commands) => run(folder, "sh", "-ec", commands);

beforeAll(async () => {
  const tools = join(await install(MANAGERS), "node_modules/.bin");
  vi.stubEnv("PATH", tools + delimiter + process.env.PATH);
  // Each clone is built anew. That is quick with the cache of the build that was just made.
  vi.stubEnv("TURBO_CACHE_DIR", process.env.TURBO_CACHE_DIR ?? join(ROOT, ".turbo/cache"));
  expect(await shell(tools, "npm --version")).toMatch(/^12\./);
});

test("npm installs it from a git URL, with every entry, its types and every .wasm", async () => {
  const folder = createProject();
  await shell(folder, fromGit);
  writeFileSync(join(folder, "main.mts"), await expectMainJob(folder, "svmface/"));

  const paths = PACKAGES.flatMap(({ name, manifest }) =>
    publicEntriesOf(manifest).map((path) => name + path.slice(1)),
  );
  const code = paths
    .map(
      (path, i) =>
        `import * as entry${i} from "svmface/${path}";\nconsole.log(Object.keys(entry${i}).length > 0);`,
    )
    .join("\n");
  for (const format of ["esm", "cjs"])
    expect(await runSnippet(folder, code, format)).toBe("true\n".repeat(paths.length));
  writeFileSync(join(folder, "all.cts"), code);
  await typeCheck(folder, ["main.mts", "all.cts"]);

  const modules = Object.values(exports).filter((target) => /\.wasm$/.test(target));
  expect(modules.filter((file) => !existsSync(join(folder, "node_modules/svmface", file)))).toEqual([]);
});

describe("from a tarball", () => {
  const tarball = `svmface-${version}.tgz`;
  const built = folderOf();
  beforeAll(() => shell(built, makeTarball));

  test.for(addTarball.split("\n"))("%s", async (command) => {
    const folder = createProject();
    copyFileSync(join(built, "svmface", tarball), join(folder, tarball));
    await shell(folder, command);
    await expectMainJob(folder, "svmface/");
  });
});
