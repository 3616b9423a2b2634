import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { PACKAGES } from "../workspace.js";

const CENTRE = [
  "kernel",
  "image",
  "smo",
  "approx-train",
  "integral-image",
  "rsv-cascade",
  "augment-lln",
  "detector",
  "layers",
];

/** What each package may import, besides checks and simd. A bare name allows its subpaths too. */
const ARROWS = {
  checks: [],
  simd: [],
  kernel: [],
  image: [],
  smo: ["kernel"],
  "approx-train": ["kernel"],
  "integral-image": ["image"],
  "rsv-cascade": ["kernel", "integral-image", "smo"],
  "augment-lln": ["kernel", "image"],
  detector: ["image", "kernel", "rsv-cascade/internal"],
  layers: ["kernel", "image"],
  train: CENTRE,
  face: ["detector"],
  "face-open": ["detector"],
  edit: ["image", "detector"],
  node: [...CENTRE, "train", "edit"],
  annotate: ["detector", "node"],
  cli: [...CENTRE, "edit", "train", "face", "face-open", "node", "annotate"],
};
const FOR_NODE = ["node", "annotate", "cli"];

const importsOf = (folder) =>
  readdirSync(join(folder, "src"), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => join(folder, "src", file))
    .flatMap((file) =>
      ts
        .preProcessFile(readFileSync(file, "utf8"))
        .importedFiles.map(({ fileName }) => ({ file, target: fileName })),
    );

const packageOf = (target) => /^(@[^/]+\/)?[^/]+/.exec(target)[0];

describe.for(PACKAGES)("$name", ({ name, folder, manifest }) => {
  const imports = importsOf(folder);

  test("imports only along the architecture's arrows", () => {
    function isAllowed({ file, target }) {
      if (target.startsWith(".")) return join(dirname(file), target).startsWith(folder + sep);
      if (target.startsWith("node:")) return FOR_NODE.includes(name);
      if (!target.startsWith("@svmface/")) return true;
      return [...ARROWS[name], "checks", "simd"].some((arrow) =>
        `${target}/`.startsWith(`@svmface/${arrow}/`),
      );
    }
    expect(imports.filter((each) => !isAllowed(each))).toEqual([]);
  });

  test("depends on just what it imports", () => {
    const used = imports
      .filter(({ target }) => !/^(\.|node:)/.test(target))
      .map(({ target }) => packageOf(target));
    const declared = Object.keys(manifest.dependencies ?? {}).map((each) => each.replace("@types/", ""));
    expect(new Set(used.filter((each) => !manifest.peerDependencies?.[each]))).toEqual(new Set(declared));
  });
});
