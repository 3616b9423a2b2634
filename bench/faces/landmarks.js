// Places the landmarks of the faces that label.js found again, from close up: node bench/faces/landmarks.js FOLDER
// YuNet errs a third less on a face that is large and upright.
// It writes fairface-close.json and open-images-close.json.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mirrorView, viewAround } from "@svmface/detector/internal";
import { warp } from "@svmface/image";
import sharp from "sharp";
import { shared } from "../../packages/tooling/needs.js";
import { placeIn, snappedKeypoints, surroundingsOf, templatesOf } from "./snap.js";
import { keypointsOf, loadYunet, SURE } from "./yunet.js";

/** The side of the picture that YuNet sees, and the size of the face in it, in pixels. */
const [SIDE, FACE_SIZE] = [256, 220];
/** For each landmark, the one that takes its place in a mirror. */
const MIRRORED = [1, 0, 2, 4, 3];
/** The templates are the mean of so many of FairFace's faces. */
const TEMPLATE_FACES = 5000;

const [root] = process.argv.slice(2);
const detect = await loadYunet(shared("peers/yunet.onnx"));

async function readRgb(path) {
  const { data, info } = await sharp(path, { autoOrient: true })
    .toColourspace("srgb")
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

/** An image's red, green and blue, each as a grey image. */
const planesOf = ({ data, width, height }) =>
  [0, 1, 2].map((channel) => {
    const plane = new Uint8Array(width * height);
    for (let i = 0; i < plane.length; i++) plane[i] = data[3 * i + channel];
    return { data: plane, width, height };
  });

/** The landmarks of the face that fills a view, as [x, y] in the photo; or undefined if YuNet is sure of no such face. */
async function landmarksIn(planes, view) {
  const data = new Uint8Array(3 * SIDE * SIDE);
  planes.forEach((plane, channel) => {
    const levels = warp(plane, view).data;
    for (let i = 0; i < levels.length; i++) data[3 * i + channel] = levels[i];
  });
  const faces = await detect({ data, width: SIDE, height: SIDE });
  const face = faces.find(({ height, score }) => score >= SURE && height > 0.75 * FACE_SIZE);
  return face && MIRRORED.map((_, i) => placeIn(view, face.points[2 * i], face.points[2 * i + 1]));
}

/** The mean of a plain look and a mirrored one, as YuNet leans to one side. */
async function closeKeypoints(image, { bbox: [x, y, width, height], keypoints }) {
  const size = Math.sqrt(width * height);
  const [across, down] = [keypoints[3] - keypoints[0], keypoints[4] - keypoints[1]];
  // In a profile the eyes are too near each other to tell the roll.
  const roll = Math.hypot(across, down) < 0.2 * size ? 0 : Math.atan2(down, across);
  const view = viewAround({ x: x + width / 2, y: y + height / 2, roll }, size / FACE_SIZE, SIDE, SIDE);
  const planes = planesOf(image);
  const plain = await landmarksIn(planes, view);
  const mirrored = plain && (await landmarksIn(planes, mirrorView(view)));
  if (!mirrored) return [];
  return keypointsOf(
    plain.flatMap((point, i) => point.map((at, axis) => (at + mirrored[MIRRORED[i]][axis]) / 2)),
  );
}

let templates;
for (const name of ["fairface", "open-images"]) {
  const labels = JSON.parse(readFileSync(join(root, `${name}.json`), "utf8"));
  const faces = labels.annotations.filter(({ iscrowd }) => !iscrowd);
  const frontal = new Map();
  let photo;
  for (const face of faces) {
    if (photo?.id !== face.image_id) {
      const { id, file_name } = labels.images[face.image_id - 1];
      photo = { id, image: await readRgb(join(root, file_name)) };
    }
    face.keypoints = await closeKeypoints(photo.image, face);
    const surroundings = surroundingsOf(photo.image, face);
    if (surroundings.length > 0) frontal.set(face, surroundings);
  }
  templates ??= templatesOf([...frontal.values()].slice(0, TEMPLATE_FACES));
  for (const [face, surroundings] of frontal) face.keypoints = snappedKeypoints(surroundings, templates);
  writeFileSync(join(root, `${name}-close.json`), JSON.stringify(labels));
  const placed = faces.filter(({ keypoints }) => keypoints.length > 0);
  console.log(`${name}: ${placed.length} of ${faces.length} faces have landmarks`);
}
