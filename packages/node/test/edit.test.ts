import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readLabels } from "@svmface/node";
import { editLabels } from "@svmface/node/internal";
import { expect, test } from "vitest";
import { blank, folderOf, ORIENTATIONS, storedAs } from "./scratch.js";

const PICTURE = await blank(80, 40).png().toBuffer();
const BOX = { x: 10, y: 4, width: 30, height: 12, label: "cat" };
const FOREIGN =
  '{"info":{"year":2.0},"images":[{"id":7.0,"file_name":"a.png","flickr":12345678901234567890},{"id":"x","file_name":"gone.png"}],' +
  '"annotations":[{"id":3,"image_id":7,"category_id":5,"bbox":[1.0,2,3,4.50],"area":9,"segmentation":[[1,2,3,4]],"mood":"é"},' +
  '{"id":4,"image_id":"x","category_id":5,"bbox":[0,0,1,1]}],"categories":[{"id":5,"name":"dog","supercategory":"pet"}]}\n';

async function open(files) {
  const folder = folderOf({ "a.png": PICTURE, ...files });
  const [path, picture] = [join(folder, "labels.json"), join(folder, "a.png")];
  const editor = await editLabels(path);
  const change = async (edit) => {
    const { boxes, revision } = await editor.read(picture);
    await editor.write(picture, edit(boxes), revision);
    return boxes;
  };
  return { path, picture, editor, change, text: () => readFileSync(path, "utf8") };
}

test("another tool's file changes only where it is edited, and a removal can be undone", async () => {
  const { change, text } = await open({ "labels.json": FOREIGN });
  const original = await change((boxes) => boxes);
  expect(text()).toBe(FOREIGN);
  await change(([box]) => [{ ...box, x: 20 }]);
  expect(text()).toBe(FOREIGN.replace("[1.0,2,3,4.50]", "[20,2,3,4.5]"));
  await change(() => [BOX]);
  expect(JSON.parse(text()).annotations[0]).toEqual({
    id: 5,
    image_id: 7,
    category_id: 6,
    bbox: [10, 4, 30, 12],
    area: 360,
    iscrowd: 0,
  });
  await change(() => original);
  expect(text()).toBe(FOREIGN.replace('"pet"}', '"pet"},{"id":6,"name":"cat"}'));
});

test.for(ORIENTATIONS)("boxes come back as drawn under orientation %i", async (orientation) => {
  const stored = orientation >= 5 ? { width: 20, height: 40 } : { width: 40, height: 20 };
  const halfSize = JSON.stringify({ images: [{ id: 1, file_name: "a.png", ...stored }], annotations: [] });
  for (const files of [{}, { "labels.json": halfSize }]) {
    const { path, change } = await open({ "a.png": await storedAs(PICTURE, orientation), ...files });
    await change(() => [BOX]);
    expect((await readLabels(path))[0].boxes).toMatchObject([BOX]);
  }
});

test("changes made elsewhere are kept", async () => {
  const { path, picture, editor, text } = await open({ "labels.json": FOREIGN });
  const { boxes, revision } = await editor.read(picture);
  writeFileSync(path, FOREIGN.replace("2.0", "3"));
  await editor.write(picture, [...boxes, BOX], revision);
  expect(text()).toContain('"year":3');
  await expect(editor.write(picture, [], revision)).rejects.toThrow("changed elsewhere");
  expect(JSON.parse(text()).annotations).toHaveLength(3);
});

test.for([
  [[{ ...BOX, x: null }]],
  [[{ ...BOX, width: 0 }]],
  [[{ ...BOX, label: " " }]],
  [[{ ...BOX, origin: "{}" }]],
  ["no"],
])("%j is not saved", async ([boxes]) => {
  const { path, change } = await open({});
  await expect(change(() => boxes)).rejects.toThrow(/must|missing/);
  expect(existsSync(path)).toBe(false);
});

test.for(["{", '{"name":"mine"}', Buffer.from(FOREIGN, "latin1")])(
  "a file that is not COCO in UTF-8 is refused: %#",
  (text) => expect(open({ "labels.json": text })).rejects.toThrow(/^Cannot read .*labels.json/),
);
