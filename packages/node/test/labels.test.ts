import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import sharp from "sharp";
import { expect, test } from "vitest";
import { needsShared } from "../../tooling/needs.js";
import { readLabels } from "../src/index.js";
import { blank, folderOf, ORIENTATIONS, storedAs } from "./scratch.js";

const BOX = { x: 10, y: 5, width: 20, height: 30 };
const CAT = { ...BOX, label: "cat", ignore: false };
const white = await blank(BOX.width, BOX.height, "white").png().toBuffer();
/** 80×50, and white just in the box. */
const PICTURE = await blank(80, 50)
  .composite([{ input: white, left: BOX.x, top: BOX.y }])
  .png()
  .toBuffer();

/** Each writes one box in its format. */
const WRITERS = {
  coco: ({ x, y, width, height }, { name = "a.png", size = [80, 50], ignore = 0 } = {}) =>
    JSON.stringify({
      images: [{ id: 1, file_name: name, width: size[0], height: size[1] }],
      categories: [{ id: 3, name: "cat" }],
      annotations: [{ id: 7, image_id: 1, category_id: 3, bbox: [x, y, width, height], iscrowd: ignore }],
    }),
  voc: ({ x, y, width, height }, { name = "a.png", size = [80, 50], ignore = 0 } = {}) =>
    `<annotation><filename>${name}</filename><size><width>${size[0]}</width><height>${size[1]}</height></size>
    <object><name>cat</name><difficult>${ignore}</difficult><part><name>paw</name></part><bndbox><xmin>${x + 1}</xmin>
    <ymin>${y + 1}</ymin><xmax>${x + width}</xmax><ymax>${y + height}</ymax></bndbox></object></annotation>`,
  imglab: ({ x, y, width, height }, { name = "a.png", size = [80, 50], ignore = 0 } = {}) =>
    `<?xml version='1.0'?><dataset><images><image file='${name}' width='${size[0]}' height='${size[1]}'>
    <box top='${y}' left='${x}' width='${width}' height='${height}' ignore='${ignore}'><label>cat</label></box></image></images></dataset>`,
};
const FILES = { coco: "labels.json", voc: "labels.xml", imglab: "labels.xml" };
const FORMATS = Object.keys(FILES);
const YOLO = "1 0.25 0.4 0.25 0.6\n";

async function read(files, path = ".", options = {}) {
  const warnings = [];
  const photos = await readLabels(join(folderOf(files), path), {
    ...options,
    onWarning: (text) => warnings.push(text),
  });
  return { boxes: Object.fromEntries(photos.map(({ name, boxes }) => [basename(name), boxes])), warnings };
}

const readIn = (format, box, details, pictures = { "a.png": PICTURE }) =>
  read({ ...pictures, [FILES[format]]: WRITERS[format](box, details) }, FILES[format]);
const FOUND = { boxes: { "a.png": [CAT] }, warnings: [] };

test.for(FORMATS)("%s has its own origin and ignore flag", async (format) => {
  expect(await readIn(format, BOX)).toEqual(FOUND);
  expect((await readIn(format, BOX, { ignore: 1 })).boxes["a.png"]).toEqual([{ ...CAT, ignore: true }]);
});

test.for(FORMATS)("%s finds a picture by another machine's path", async (format) => {
  const pictures = { "photos/\u00e9 1.png": PICTURE, "\u00e9 1.png": "not this one" };
  for (const name of [
    "photos\\\u00e9 1.png",
    "C:\\Users\\me\\photos\\\u00c9 1.PNG",
    "/Users/me/photos/e\u0301 1.png",
  ])
    expect((await readIn(format, BOX, { name }, pictures)).boxes).toEqual({ "\u00e9 1.png": [CAT] });
});

test.for([
  [{ "a.png": PICTURE, "a.txt": YOLO, "classes.txt": "dog\ncat\n", "README.txt": "1 cat" }, "."],
  [{ "images/a.png": PICTURE, "labels/a.txt": `\uFEFF${YOLO}\r\n`, "obj.names": "dog\r\ncat" }, "."],
  [{ "images/val/a.png": PICTURE, "labels/val/a.txt": YOLO, "data.yaml": "names: [dog, cat]" }, "images/val"],
  [
    {
      "images/t/a.png": PICTURE,
      "labels/t/a.txt": YOLO,
      "data.yaml": "path: /gone\ntrain: images/t\nnames: {1: cat}",
    },
    ".",
  ],
  [
    {
      "train/images/a.png": PICTURE,
      "train/labels/a.txt": YOLO,
      "x.yaml": "train: ../train/images\nnames: [dog, cat]",
    },
    "x.yaml",
  ],
  [{ "JPEGImages/a.png": PICTURE, "Annotations/a.xml": WRITERS.voc(BOX, { name: "stale.png" }) }, "."],
  [{ "val2017/a.png": PICTURE, "annotations/instances_val2017.json": WRITERS.coco(BOX) }, "."],
])("a data set is read as its tool lays it out: %$", async ([files, path]) => {
  expect(await read(files, path)).toEqual(FOUND);
});

test("a YOLO picture with no label file is background, and is reported", async () => {
  const { boxes, warnings } = await read({ "a.png": PICTURE, "b.png": PICTURE, "a.txt": YOLO });
  expect(boxes).toEqual({ "a.png": [{ ...CAT, label: "1" }], "b.png": [] });
  expect(warnings).toEqual([expect.stringContaining("b.png")]);
});

test("a positive crop is one box, and a negative none", async () => {
  const { boxes } = await read({
    "pos/a.png": await storedAs(PICTURE, 6),
    "neg/b.png": PICTURE,
    "pos/Thumbs.db": "",
  });
  expect(boxes).toEqual({ "a.png": [{ x: 0, y: 0, width: 80, height: 50, ignore: false }], "b.png": [] });
});

test.for(ORIENTATIONS)(
  "boxes land on the displayed picture under EXIF orientation %i",
  async (orientation) => {
    const pictures = { "a.png": await storedAs(PICTURE, orientation) };
    const { info } = await sharp(await storedAs(PICTURE, orientation, false))
      .trim()
      .toBuffer({ resolveWithObject: true });
    const stored = {
      x: -info.trimOffsetLeft,
      y: -info.trimOffsetTop,
      width: info.width,
      height: info.height,
    };
    const size = orientation >= 5 ? [50, 80] : [80, 50];
    for (const format of orientation >= 5 ? FORMATS : ["imglab"])
      expect(await readIn(format, stored, { size }, pictures)).toEqual(FOUND);
    for (const format of ["coco", "voc"]) expect(await readIn(format, BOX, {}, pictures)).toEqual(FOUND);
    expect(await read({ ...pictures, "a.txt": YOLO, "classes.txt": "dog\ncat" })).toEqual(FOUND);
  },
);

test("labels of a resized picture are scaled, and those of another shape set aside", async () => {
  const scaled = await readIn("coco", { x: 20, y: 10, width: 40, height: 60 }, { size: [160, 100] });
  expect(scaled).toEqual({
    ...FOUND,
    warnings: [expect.stringContaining("labelled at 160×100, so its boxes are scaled")],
  });
  expect(await readIn("coco", BOX, { size: [90, 90] })).toEqual({
    boxes: {},
    warnings: [expect.stringContaining("set aside")],
  });
  expect(await readIn("voc", BOX, { size: [0, 0] })).toEqual(FOUND);
});

test("real exports of the same boxes agree", async (context) => {
  const folder = needsShared(context, "data/labels");
  const [coco, yolo, voc] = await Promise.all(
    ["coco", "yolo", "voc"].map(async (format) =>
      (await readLabels(join(folder, format))).map(({ name, boxes }) => ({
        name,
        boxes: boxes.map(({ ignore, ...box }) => box).sort((a, b) => a.x - b.x),
      })),
    ),
  );
  expect(coco.flatMap(({ boxes }) => boxes)).toHaveLength(13);
  expect(yolo).toEqual(coco);
  // The tool that converted these copied VOC's corners as they were, without moving the origin.
  const copied = ({ x, y, width, height, label }) => ({
    x: x + 1,
    y: y + 1,
    width: width - 1,
    height: height - 1,
    label,
  });
  expect(voc.map(({ name, boxes }) => ({ name, boxes: boxes.map(copied) }))).toEqual(coco);
});

test.for([
  [
    { "l.json": WRITERS.coco({ ...BOX, x: "left" }) },
    /l\.json: a value in the bbox of annotation 7 \(a\.png\) is "left"/,
  ],
  [{ "l.json": WRITERS.coco(BOX).replace('"image_id":1', '"image_id":2') }, /image_id of annotation 7 is 2/],
  [{ "l.json": WRITERS.coco(BOX, { name: "b.png" }) }, /Cannot find the picture "b\.png" that .*l\.json/],
  [{ "l.json": '{"annotations":[]}' }, /not a COCO file/],
  [{ "l.xml": WRITERS.voc({ ...BOX, y: Number.NaN }) }, /l\.xml: the ymin of box 1 is "NaN"/],
  [{ "l.xml": WRITERS.imglab({ ...BOX, width: "" }) }, /l\.xml: the width of box 1 in a\.png is ""/],
  [{ "l.xml": WRITERS.voc(BOX).slice(0, -30) }, /l\.xml: line \d+ is not valid XML/],
  [{ "a.xml": WRITERS.imglab(BOX), "b.xml": WRITERS.imglab(BOX) }, /name one: a\.xml, b\.xml/],
  [{ "a.txt": `${YOLO}0 20 20 20 30` }, /a\.txt: line 2 .* from 0 to 1/],
  [{ "a.txt": "0 0.1 0.1 0.5" }, /a\.txt: line 1 .* a box is a class/],
  [{ "a.txt": YOLO, "classes.txt": "dog" }, /class 1 has no name/],
  [{ "a.txt": YOLO, "b.txt": YOLO }, /Cannot find the picture that .*b\.txt/],
  [{ "a.txt": YOLO, "a.png": "text" }, /a\.png: it is not an image/],
  [{}, /no labelled pictures/],
])("a fault is named: %$", async ([files, message]) => {
  await expect(read({ "a.png": PICTURE, ...files })).rejects.toThrow(message);
});

test.for([
  ...FORMATS.map((format) => [FILES[format], WRITERS[format](BOX)]),
  ["a.txt", YOLO.repeat(3)],
  ["data.yaml", "train: .\nnames:\n  0: dog\n  1: cat\n"],
])("a damaged %s gives finite boxes, or one sentence that names a file", async ([name, text]) => {
  const folder = folderOf({ "a.png": PICTURE, "a.txt": YOLO });
  const words = text.split(/\b/);
  const junk = fc.constantFrom(
    "",
    "null",
    "[]",
    "{}",
    '""',
    "-1",
    "1e999",
    "<a/>",
    "&x;",
    "__proto__",
    "toString",
    "\0",
    "\n",
    "*a",
  );
  const edits = fc.array(fc.tuple(fc.nat(words.length - 1), fc.oneof(junk, fc.json({ maxDepth: 1 }))), {
    minLength: 1,
    maxLength: 2,
  });
  await fc.assert(
    fc.asyncProperty(edits, async (changes) => {
      writeFileSync(
        join(folder, name),
        changes.reduce((all, [at, word]) => all.with(at, word), words).join(""),
      );
      const result = await readLabels(name === "a.txt" ? folder : join(folder, name)).catch((error) => error);
      if (result instanceof Error) {
        expect(result.message).toMatch(/^[^\n]*\.$/);
        expect(result.message).toContain(folder);
        expect(result.cause).not.toBeInstanceOf(TypeError);
      } else {
        for (const { x, y, width, height } of result.flatMap(({ boxes }) => boxes))
          expect(x + y + width + height).toSatisfy(Number.isFinite);
      }
    }),
    { numRuns: 200 },
  );
});

const FACE = [111, 38, 58, 73];

test.for([
  ["label-studio-phone", { "phone.jpg": [90, 30, 45, 56] }],
  ["roboflow-nested/new/data.yaml", { "a.jpg": [120, 160, 60, 80] }],
  ["voc-two-pictures", { "a.jpg": [39, 23, 46, 54] }],
  ["cvat-voc-subfolder", { "a.jpg": FACE }],
  ["cvat-ultralytics", { "a.jpg": FACE }],
  ["cvat-rotation", { "a.jpg": FACE }],
  ["roboflow-polygon", { "a_jpg.rf.1f.jpg": FACE }],
  ["labelme", { "a.jpg": FACE, "b.jpg": FACE }],
  ["voc-gbk", { "a.jpg": FACE }],
])("the export %s is read", async ([path, expected], context) => {
  const photos = await readLabels(needsShared(context, `cases/labels/${path}`));
  const sidesOf = ({ x, y, width, height }) => [x, y, width, height].map(Math.round);
  expect(
    Object.fromEntries(photos.map(({ name, boxes }) => [basename(name), boxes.flatMap(sidesOf)])),
  ).toEqual(expected);
});

const labelMe = (shape_type, points) =>
  JSON.stringify({
    imagePath: "..\\pictures\\a.png",
    shapes: [{ label: "cat", shape_type, points }, { shape_type: "point" }],
  });
const TURNED = { x: 5, y: 10, width: 30, height: 20 };
const ROTATION = "<attributes><attribute><name>rotation</name><value>270.0</value></attribute></attributes>";

test.for([
  [
    "a.json",
    labelMe("polygon", [
      [10, 20],
      [30, 5],
      [15, 35],
    ]),
  ],
  ["a.json", WRITERS.coco(TURNED).replace('"iscrowd"', '"attributes":{"rotation":90},$&')],
  ["a.json", WRITERS.coco(BOX).replace(/"bbox":.*?\]/, '"bbox":[],"segmentation":[[10,20,30,5,15,35]]')],
  ["a.xml", WRITERS.voc(TURNED).replace("<bndbox>", `${ROTATION}$&`)],
  ["a.txt", "1 0.125 0.4 0.375 0.1 0.2 0.7"],
  ["a.txt", "1 0.125 0.4 0.375 0.1 0.2 0.7 0.99"],
  ["a.txt", `${YOLO.trim()} 0.2 0.3 2 0 0 0`],
])("an outline gives its bounds, and a pose its box: %$", async ([name, text]) => {
  expect(await read({ "a.png": PICTURE, "classes.txt": "dog\ncat", [name]: text })).toEqual(FOUND);
});

test("boxes that fit only the displayed picture are on that, whichever size is recorded", async () => {
  const box = { ...BOX, x: 55 };
  const { boxes } = await readIn("coco", box, { size: [50, 80] }, { "a.png": await storedAs(PICTURE, 6) });
  expect(boxes).toEqual({ "a.png": [{ ...CAT, ...box }] });
});

const labelled = {
  voc: (path) => ({ [`${path}.png`]: PICTURE, [`${path}.xml`]: WRITERS.voc(BOX, { name: "stale.png" }) }),
  coco: (path) => ({
    [`${path}.png`]: PICTURE,
    [`${path}.json`]: WRITERS.coco(BOX, { name: `${basename(path)}.png` }),
  }),
  yolo: (path) => ({
    [`images/${path}.png`]: PICTURE,
    [`labels/${path}.txt`]: YOLO,
    "classes.txt": "dog\ncat",
  }),
};
const namesIn = async (...args) => Object.keys((await read(...args)).boxes).sort();

test.for(Object.keys(labelled))(
  "%s is found in subfolders, and its splits are kept apart",
  async (format) => {
    const at = (...paths) => Object.assign({ "notes.json": "{}" }, ...paths.map(labelled[format]));
    expect((await read(at("a", "x/b", "x/y/z/c"))).boxes).toEqual({
      "a.png": [CAT],
      "b.png": [CAT],
      "c.png": [CAT],
    });
    expect(await namesIn(at("bus/a", "train/b"))).toEqual(["a.png", "b.png"]);
    const split = at("train/a", "train/x/b", "valid/c", "test/d");
    expect(await namesIn(split)).toEqual(["a.png", "b.png"]);
    expect(await namesIn(split, ".", { split: "val" })).toEqual(["c.png"]);
    await expect(read(at("a", "test/b"))).rejects.toThrow(/name one: .*test/);
  },
);

test("formats in one folder add up, and count each picture once", async () => {
  const files = {
    ...labelled.voc("images/a"),
    ...labelled.yolo("a"),
    ...labelled.yolo("b"),
    ...labelled.coco("images/c"),
  };
  expect(await read(files)).toEqual({
    boxes: { "a.png": [CAT], "b.png": [CAT], "c.png": [CAT] },
    warnings: [],
  });
});

test("a data.yaml may list its pictures in text files", async () => {
  const lists = {
    "t.txt": "./images/a.png\n",
    "v.txt": "/gone/images/b.png\r\n",
    "d.yaml": "train: t.txt\nval: v.txt",
  };
  const files = { ...labelled.yolo("a"), ...labelled.yolo("b"), ...lists };
  expect([await namesIn(files), await namesIn(files, ".", { split: "val" })]).toEqual([["a.png"], ["b.png"]]);
});

test("text is read in the encoding that it states, and no other is guessed", async () => {
  const xml = WRITERS.voc(BOX).replace("cat", "café");
  const labelIn = async (bytes) => (await read({ "a.png": PICTURE, "a.xml": bytes })).boxes["a.png"][0].label;
  const stating = (encoding) => `<?xml version="1.0" encoding="${encoding}"?>${xml}`;
  const utf16 = () => Buffer.from(`\uFEFF${xml}`, "utf16le");
  for (const bytes of [
    utf16(),
    utf16().swap16(),
    Buffer.from(stating("ISO-8859-1"), "latin1"),
    stating("utf-16"),
  ])
    expect(await labelIn(bytes)).toBe("café");
  await expect(labelIn(Buffer.from(xml, "latin1"))).rejects.toThrow("encoding UTF-8 does not fit");
  await expect(labelIn(stating("klingon"))).rejects.toThrow("encoding klingon is unknown");
});

test.for([
  [
    {
      "l.json": JSON.stringify({
        images: [1, 2].map((id) => ({ id, file_name: `day${id}/a.png` })),
        annotations: [],
      }),
    },
    /"day1\/a.png".*"day2\/a.png"/,
  ],
  [{ "a.xml": WRITERS.voc(BOX), "b.xml": WRITERS.voc(BOX) }, /a\.xml and .*b\.xml lead to/],
  [{ "a.jpg": PICTURE, "a.txt": YOLO }, /a\.jpg or .*a\.png/],
])("labels and pictures that do not pair off are refused: %$", async ([files, message]) => {
  await expect(read({ "a.png": PICTURE, ...files })).rejects.toThrow(message);
});
