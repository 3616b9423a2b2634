// Runs on the built packages, so it needs `npm run build`. No snippet may build code from strings.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../../node/test/scratch.js";
import { addPhotos, exampleOf, runSnippet } from "../snippets.js";
import { PACKAGES, ROOT } from "../workspace.js";

function runInProject(code, files) {
  const folder = folderOf(files);
  addPhotos(folder);
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  return runSnippet(folder, code);
}

test.for(PACKAGES)("the example in the README of $name runs", async (each) => {
  expect(exampleOf(each)).toContain(`"${each.manifest.name}`);
  await expect(runInProject(exampleOf(each))).resolves.not.toMatch(/\bNaN\b/);
});

test("a snippet that builds code from a string fails", () =>
  expect(runInProject('new Function("return 1");')).rejects.toThrow("EvalError"));

test("what the READMEs' examples leave out builds no code either", async () => {
  const code = `
    import { kernelMatrix } from "@svmface/kernel";
    import { readImage, readLabels, writeImage } from "@svmface/node";
    import { buildRomdhaniCascade, tuneCascade } from "@svmface/rsv-cascade/build";
    import { toExpansion, trainSvm } from "@svmface/smo";
    import { parseCsvData } from "@svmface/smo/csv";

    const data = parseCsvData("x,y,label\\n0,0,a\\n0,1,a\\n5,5,b\\n5,6,b\\n", { label: "label" });
    const svm = toExpansion(await trainSvm(data));
    const examples = { positives: [[0, 0], [0, 1]], negatives: [[[5, 5], [5, 6]]] };
    const tuned = await tuneCascade(await buildRomdhaniCascade(svm, { size: 2 }), examples, { steps: 5 });
    console.log(tuned.stages.length);
    console.log(kernelMatrix({ type: "linear" }, [[1], [2]], [[3], [4]]).transpose(1, 0).pick(1).get(1));

    await writeImage("copy.png", await readImage("grey.pgm"), []);
    console.log((await readImage("copy.png")).width);
    for (const name of ["imglab.xml", "coco.json", "yolo/data.yaml"])
      console.log(Object.keys(await readLabels(name)).length > 0);`;
  const pgm = `P5 8 8 255\n${"a".repeat(64)}`;
  const files = {
    "grey.pgm": pgm,
    "imglab.xml":
      "<dataset><images><image file='grey.pgm'><box top='1' left='1' width='4' height='4'/></image></images></dataset>",
    "coco.json": JSON.stringify({
      images: [{ id: 1, file_name: "grey.pgm" }],
      annotations: [{ image_id: 1, category_id: 1, bbox: [1, 1, 4, 4] }],
      categories: [{ id: 1, name: "thing" }],
    }),
    "yolo/data.yaml": "train: images\nnames: [thing]\n",
    "yolo/images/a.pgm": pgm,
    "yolo/labels/a.txt": "0 0.5 0.5 0.5 0.5\n",
  };
  expect(await runInProject(code, files)).toBe("2\n8\n8\ntrue\ntrue\ntrue\n");
});
