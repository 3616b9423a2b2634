import { iou } from "@svmface/detector";
import { detectFaces, faceModel } from "@svmface/face";
import { readImage } from "@svmface/node";
import fc from "fast-check";
import sharp from "sharp";
import { expect, test } from "vitest";
import { ASTRONAUT } from "../../node/test/scratch.js";
import { bestCrop, coverFaces, createRedactor, cropFace } from "../src/index.js";
import { holdCovers } from "../src/internal.js";

const PHOTO = await readImage(ASTRONAUT);
const changed = async (change) => readImage(await change(sharp(ASTRONAUT)).png().toBuffer());
const white = (width, height, channels = 1) => ({
  width,
  height,
  data: new Uint8Array(width * height * channels).fill(255),
});
const holds = (outer, { x, y, width, height }) =>
  x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;

test("a fill blackens just the oval, at any turn and across the image's edge", () => {
  const [place, side] = [fc.integer({ min: -20, max: 50 }), fc.integer({ min: 4, max: 30 })];
  const faces = fc.record({
    x: place,
    y: place,
    width: side,
    height: side,
    roll: fc.integer({ min: -180, max: 180 }),
  });
  fc.assert(
    fc.property(faces, (face) => {
      const { data } = coverFaces(white(40, 30), [face], { style: "fill" });
      const [cos, sin] = [Math.cos, Math.sin].map((wave) => wave((face.roll * Math.PI) / 180));
      const wrong = data.findIndex((value, i) => {
        const [x, y] = [
          (i % 40) + 0.5 - face.x - face.width / 2,
          Math.floor(i / 40) + 0.5 - face.y - face.height / 2,
        ];
        const radius = (slack) =>
          Math.hypot(
            (cos * x + sin * y) / (0.8 * face.width + slack),
            (cos * y - sin * x + 0.08 * face.height) / (0.8 * face.height + slack),
          );
        return value === 0 ? radius(2) > 1 : radius(-0.75) < 1;
      });
      expect(wrong).toBe(-1);
    }),
  );
});

test("an ImageData gives what an ImageData is made of, opaque where it is filled, and is itself left alone", () => {
  const source = { ...white(8, 8), data: new Uint8ClampedArray(256).fill(9) };
  const { data } = coverFaces(source, [{ x: 0, y: 0, width: 8, height: 8 }], { style: "fill" });
  expect(data).toEqual(Uint8ClampedArray.from(data, (_, i) => (i % 4 === 3 ? 255 : 0)));
  expect(new Set(source.data)).toEqual(new Set([9]));
});

test.for(["blur", "pixelate", "fill"])("after a %s, a face of any size is found no more", async (style) => {
  for (const width of [110, 256, 1200]) {
    const photo = await changed((image) => image.resize(width));
    const [face] = detectFaces(photo, { minSize: width / 8 });
    const { image } = createRedactor(faceModel(), { style, minSize: width / 8 }).redact(photo);
    const found = detectFaces(image, { minSize: width / 8 });
    expect(found.filter((each) => iou(each, face) > 0.2)).toEqual([]);
  }
});

test.for([45, 90, 180])(
  "a face that is turned by %i degrees is covered, and cropped upright",
  async (turn) => {
    const photo = await changed((image) => image.rotate(turn));
    const [face] = createRedactor(faceModel()).redact(photo).covered;
    expect(Math.cos(((face.roll - turn) * Math.PI) / 180)).toBeGreaterThan(0.95);
    const [left, right] = detectFaces(cropFace(photo, face, { size: 160, align: true }))[0].landmarks;
    expect(Math.hypot(left.x - 63, left.y - 66)).toBeLessThan(5);
    expect(Math.hypot(right.x - 97, right.y - 66)).toBeLessThan(5);
  },
);

test("a crop at the image's own scale is an exact copy, in colour", async () => {
  const { data } = cropFace(PHOTO, { x: 110, y: 50, width: 20, height: 40 }, { margin: 0.25 });
  const expected = await changed((image) => image.extract({ left: 90, top: 40, width: 60, height: 60 }));
  expect([...data]).toEqual([...expected.data]);
});

test("the best crop lies in the image, and keeps all faces whenever they fit", () => {
  const face = fc.record({ x: fc.nat(170), y: fc.nat(70), width: fc.constant(20), height: fc.constant(30) });
  const side = fc.integer({ min: 1, max: 12 });
  const shape = fc.record({ width: side, height: side, margin: fc.constantFrom(undefined, 0.1, 1) });
  const loosened = ({ x, y, width, height }) => ({
    x: x - 1e-6,
    y: y - 1e-6,
    width: width + 2e-6,
    height: height + 2e-6,
  });
  fc.assert(
    fc.property(fc.array(face, { minLength: 1, maxLength: 3 }), shape, (faces, options) => {
      const { box, data } = bestCrop(white(200, 100), faces, options);
      expect(data).toEqual(new Uint8ClampedArray(options.width * options.height).fill(255));
      expect(holds(loosened({ x: 0, y: 0, width: 200, height: 100 }), box)).toBe(true);
      const spread = (axis) =>
        Math.max(...faces.map((each) => each[axis])) - Math.min(...faces.map((each) => each[axis]));
      const scale = Math.min(200 / options.width, 100 / options.height);
      const fit = spread("x") + 20 < scale * options.width && spread("y") + 30 < scale * options.height;
      expect(faces.every((each) => holds(loosened(box), each)) || !fit).toBe(true);
    }),
  );
});

test("the best crop prefers the larger face, zooms in if asked, and takes the middle of an empty image", () => {
  const [small, large] = [
    { x: 5, y: 40, width: 10, height: 10 },
    { x: 240, y: 30, width: 20, height: 20 },
  ];
  const boxOf = (faces, margin) => bestCrop(white(300, 100), faces, { width: 10, height: 10, margin }).box;
  expect(boxOf([small, large])).toEqual({ x: 200, y: 0, width: 100, height: 100 });
  expect(boxOf([large], 0.5)).toMatchObject({ x: 230, width: 40 });
  expect(boxOf([], 0.5)).toEqual({ x: 100, y: 0, width: 100, height: 100 });
});

test("a moving face is covered before, between and after its sightings, and a flicker is let go", () => {
  const faceAt = (frame) => ({
    x: 3 * frame,
    y: 50,
    width: 40,
    height: 40,
    roll: 0,
    score: 0.9,
    label: "",
    landmarks: [],
  });
  const isSeen = (frame) => (frame >= 420 && frame < 440) || (frame >= 465 && frame < 480);
  const frames = Array.from({ length: 600 }, (_, frame) => (isSeen(frame) ? [faceAt(frame)] : []));
  frames[100] = [{ ...faceAt(0), score: 0.05 }];
  const covers = [...holdCovers(frames, { width: 2000, height: 200, frameRate: 25 })];
  for (let frame = 375; frame < 525; frame++)
    expect(
      covers[frame].some((each) => iou(each, faceAt(frame)) > 0.4),
      frame,
    ).toBe(true);
  expect([90, 99, 101, 110, 300, 599].map((frame) => covers[frame].length)).toEqual([0, 1, 1, 0, 0, 0]);
});

test.for([
  [
    () => coverFaces(PHOTO, [{ x: 1, y: 1, w: 5, h: 5 }]),
    'A face is {"x":1,"y":1,"w":5,"h":5}, but must be a box',
  ],
  [() => coverFaces(PHOTO, [], { style: "smudge" }), "one of blur, pixelate, fill"],
  [() => createRedactor(faceModel(), { minsize: 9 }), 'no option "minsize"'],
  [() => cropFace(PHOTO, undefined), "A face is undefined"],
  [() => bestCrop(PHOTO, [], { width: 10 }), "height is undefined"],
])("a mistake is named: %$", ([call, message]) => {
  expect(call).toThrow(message);
});

test("a face whose box suddenly shrinks keeps a cover of its old size", () => {
  const whole = { x: 50, y: 50, width: 40, height: 40, roll: 0, score: 0.9, label: "", landmarks: [] };
  const frames = Array.from({ length: 40 }, (_, i) => [
    i < 10 || i >= 30 ? whole : { ...whole, width: 30, height: 30 },
  ]);
  for (const covers of holdCovers(frames, { width: 200, height: 200, frameRate: 25 }))
    expect(Math.max(...covers.map(({ width }) => width))).toBeGreaterThan(36);
});
