// Gives FairFace and Open Images, which have no face boxes, model-labelled ones: node bench/faces/label.js FOLDER
// It writes fairface.json and open-images.json there. examples/face-model/README.md says what the folder holds.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { shared } from "../../packages/tooling/needs.js";
import { keypointsOf, loadYunet, round, SURE, suppress } from "./yunet.js";

const KEYPOINTS = ["left_eye", "right_eye", "nose", "mouth_left", "mouth_right"];
const SETS = [
  {
    name: "open-images",
    folders: ["OID/Dataset/images", "OID/Dataset/validation/Apple", "OID/Dataset/validation/Orange"],
    // YuNet is unsure of very large faces, so it also sees a small copy.
    longSides: [1024, 320],
  },
  { name: "fairface", folders: ["fair_face/train"], longSides: [128] },
];

const [root] = process.argv.slice(2);
const detect = await loadYunet(shared("peers/yunet.onnx"));

async function facesIn(path, longSides) {
  const { width, height } = (await sharp(path).metadata()).autoOrient;
  const faces = [];
  for (const side of longSides) {
    const { data, info } = await sharp(path, { autoOrient: true })
      .resize(side, side, { fit: "inside", withoutEnlargement: true })
      .toColourspace("srgb")
      .removeAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    faces.push(...(await detect({ data, ...info }, width / info.width)));
  }
  return { width, height, faces: suppress(faces) };
}

for (const { name, folders, longSides } of SETS) {
  const files = folders.flatMap((folder) =>
    readdirSync(join(root, folder))
      .filter((file) => file.endsWith(".jpg"))
      .map((file) => `${folder}/${file}`),
  );
  const [images, annotations] = [[], []];
  for (const file of files.sort()) {
    const { faces, ...size } = await facesIn(join(root, file), longSides);
    const id = images.push({ id: images.length + 1, file_name: file, ...size });
    for (const { x, y, width, height, score, points } of faces) {
      annotations.push({
        id: annotations.length + 1,
        image_id: id,
        category_id: 1,
        bbox: [x, y, width, height].map(round),
        iscrowd: Number(score < SURE),
        score: round(score),
        keypoints: keypointsOf(points),
      });
    }
  }
  const info = { description: "Model-labelled, by YuNet" };
  const categories = [{ id: 1, name: "face", keypoints: KEYPOINTS }];
  writeFileSync(join(root, `${name}.json`), JSON.stringify({ info, images, annotations, categories }));
  console.log(
    `${name}: ${annotations.filter(({ iscrowd }) => !iscrowd).length} faces in ${images.length} photos`,
  );
}
