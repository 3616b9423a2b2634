import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../../node/test/scratch.js";
import { run } from "../snippets.js";
import { PACKAGES, ROOT, readManifest } from "../workspace.js";
import { tool } from "./project.js";

const unreleased = PACKAGES[0].manifest.version === "0.0.0";

test.runIf(unreleased)(
  "changeset version makes every package 0.1.0, on a copy of the last commit",
  async () => {
    const copy = folderOf();
    await run(copy, "git", "clone", "--quiet", ROOT, ".");
    symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
    await tool(copy, "changeset", "version");
    for (const { name } of PACKAGES) {
      const folder = join(copy, "packages", name);
      const { version, dependencies = {} } = readManifest(folder);
      expect(version).toBe("0.1.0");
      for (const [other, range] of Object.entries(dependencies))
        if (other.startsWith("@svmface/")) expect(range).toBe("^0.1.0");
      expect(readFileSync(join(folder, "CHANGELOG.md"), "utf8")).toContain("## 0.1.0");
    }
    expect(readdirSync(join(copy, ".changeset"))).toEqual(["config.json"]);
  },
);
