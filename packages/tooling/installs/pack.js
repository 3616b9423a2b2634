import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../snippets.js";
import { PACKAGES, ROOT } from "../workspace.js";

/** Packs every package once, for all the checks. */
export default async function pack({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "svmface-tarballs-"));
  await run(
    ROOT,
    "npm",
    "pack",
    "--pack-destination",
    folder,
    ...PACKAGES.flatMap(({ manifest }) => ["-w", manifest.name]),
  );
  const pathOf = ({ name, manifest }) => join(folder, `svmface-${name}-${manifest.version}.tgz`);
  provide("tarballs", Object.fromEntries(PACKAGES.map((each) => [each.manifest.name, pathOf(each)])));
  return () => rmSync(folder, { recursive: true });
}
