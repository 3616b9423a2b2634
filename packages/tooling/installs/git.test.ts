import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { runSnippet } from "../snippets.js";
import { PACKAGES, ROOT } from "../workspace.js";
import { expectMainJob, install, typeCheck } from "./project.js";

test("the last commit installs from a git URL, as svmface/face and so on", async () => {
  // npm builds its clone. That is quick with the cache of the build that was just made.
  process.env.TURBO_CACHE_DIR ??= join(ROOT, ".turbo/cache");
  const folder = await install({ svmface: `git+${pathToFileURL(ROOT)}` });
  writeFileSync(join(folder, "main.mts"), await expectMainJob(folder, "svmface/"));

  const paths = [...PACKAGES.map(({ name }) => name), "detector/engine", "rsv-cascade/build", "smo/csv"];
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
});
