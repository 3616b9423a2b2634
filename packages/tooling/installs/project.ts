import { join } from "node:path";
import { expect, inject } from "vitest";
import { folderOf } from "../../node/test/scratch.js";
import { addPhotos, run, runSnippet } from "../snippets.js";
import { ROOT } from "../workspace.js";

export const TARBALLS = inject("tarballs");

/** Runs one of this repository's tools. */
export const tool = (cwd, name, ...args) => run(cwd, join(ROOT, "node_modules/.bin", name), ...args);

/** A new project outside the checkout, with a photo and these fields in its manifest. */
export function createProject(fields = {}) {
  const folder = folderOf({ "package.json": JSON.stringify({ type: "module", ...fields }) });
  addPhotos(folder);
  return folder;
}

/** A new project with these dependencies installed. Any @svmface package comes from its tarball. */
export async function install(dependencies) {
  const folder = createProject({ dependencies, overrides: TARBALLS });
  await run(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund");
  return folder;
}

/** Finds a face by the libraries, on threads and by the command. `prefix` is what their names start with. */
export async function expectMainJob(folder, prefix) {
  const code = `
    import { detectFaces, faceModel } from "${prefix}face";
    import { createThreads, detectFiles, readImage } from "${prefix}node";
    console.log(JSON.stringify(detectFaces(await readImage("photo.jpg"))[0]));
    const executor = createThreads({ workers: 2, patience: 0 });
    for await (const result of detectFiles(faceModel(), ["photo.jpg"], { executor }))
      console.log(JSON.stringify("error" in result ? result.error : result.detections[0]));
    await executor.close();`;
  const printed = await run(folder, "npx", "--no", "svmface", "detect", "photo.jpg", "--json");
  const [face] = JSON.parse(printed).detections;
  expectAstronaut(face);
  for (const format of ["esm", "cjs"])
    expect(await runSnippet(folder, code, format)).toBe(`${JSON.stringify(face)}\n`.repeat(2));
  return code;
}

export function expectAstronaut({ x, y, width, height }) {
  expect(Math.hypot(x + width / 2 - 140, y + height / 2 - 75)).toBeLessThan(15);
}

/** Type-checks files as a strict project would, with no DOM library and with the packages' own declarations checked too. */
export const typeCheck = (folder, files) =>
  tool(
    folder,
    "tsc",
    ..."--noEmit --strict --module node16 --target es2022 --lib es2023 --types node".split(" "),
    "--typeRoots",
    join(ROOT, "node_modules/@types"),
    ...files,
  );
