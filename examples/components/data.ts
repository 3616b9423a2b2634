import { join } from "node:path";
import { readBackgrounds, readLabels } from "@svmface/node";
import type { LabelledBox, LabelledPhoto } from "@svmface/train";
import { readTiles } from "../face-model/data.js";

const TILE = 176;

/** Each component's centre is the mean of these of iBUG's 68 points. A lip corner's is inside the mouth, as in the thesis. */
const CENTRES = {
  left_eyebrow: [17, 18, 19, 20, 21],
  right_eyebrow: [22, 23, 24, 25, 26],
  left_eye: [36, 37, 38, 39, 40, 41],
  right_eye: [42, 43, 44, 45, 46, 47],
  left_nostril: [31, 32],
  right_nostril: [34, 35],
  left_lip_corner: [48, 48, 48, 49, 59, 61, 67],
  right_lip_corner: [54, 54, 54, 53, 55, 63, 65],
};

function withComponents(box: LabelledBox): LabelledBox {
  const points = Object.values(box.landmarks ?? {});
  const mean = (indices: number[], axis: "x" | "y") =>
    indices.reduce((sum, i) => sum + points[i][axis], 0) / indices.length;
  const landmarks = Object.fromEntries(
    Object.entries(CENTRES).map(([name, indices]) => [
      name,
      { x: mean(indices, "x"), y: mean(indices, "y") },
    ]),
  );
  const { left_eye: left, right_eye: right } = landmarks;
  return { ...box, landmarks, roll: (Math.atan2(right.y - left.y, right.x - left.x) * 180) / Math.PI };
}

/** A tile may show other faces than its own, so nothing else that is found in it counts as wrong. */
export const excuseNeighbours = (tile: LabelledPhoto): LabelledPhoto => ({
  ...tile,
  boxes: [...tile.boxes, { x: 0, y: 0, width: TILE, height: TILE, ignore: true }],
});

/** The faces of `face-parts`, one to a photo, with the centres of their eight components. */
export const readFaces = async (data: string, split: "train" | "test"): Promise<LabelledPhoto[]> =>
  (await readTiles(join(data, `face-parts/${split}.json`), TILE)).map((tile) => ({
    ...tile,
    boxes: tile.boxes.map(withComponents),
  }));

/** Photos to train on, and others to set the threshold on: every 10th face, and every 5th of the other photos. */
export async function readTrainingPhotos(data: string) {
  const faces = await readFaces(data, "train");
  const photos = [
    ...(await readBackgrounds(join(data, "backgrounds"))),
    ...(await readLabels(join(data, "scenes/annotations.json"))),
  ];
  return {
    training: [...faces.filter((_, i) => i % 10 !== 0), ...photos.filter((_, i) => i % 5 !== 0)],
    heldOut: [
      ...faces.filter((_, i) => i % 10 === 0).map(excuseNeighbours),
      ...photos.filter((_, i) => i % 5 === 0),
    ],
  };
}
