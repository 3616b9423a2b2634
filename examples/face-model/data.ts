// The face model's training photos. packages/face/README.md names the sets and their terms.
import { join } from "node:path";
import { toGrey, warpAll } from "@svmface/image";
import { listImages, readImage, readLabels } from "@svmface/node";
import { imageOf, type LabelledBox, type LabelledPhoto } from "@svmface/train";

/** Where the five landmarks are among the 68 of iBUG; an eye is the mean of its outline. */
const IBUG = {
  left_eye: [36, 37, 38, 39, 40, 41],
  right_eye: [42, 43, 44, 45, 46, 47],
  nose: [30],
  mouth_left: [48],
  mouth_right: [54],
};

function fiveOf68(box: LabelledBox): LabelledBox {
  const points = Object.values(box.landmarks ?? {});
  const mean = (indices: number[], axis: "x" | "y") =>
    indices.reduce((sum, i) => sum + points[i][axis], 0) / indices.length;
  const five = Object.entries(IBUG).map(([name, indices]) => [
    name,
    { x: mean(indices, "x"), y: mean(indices, "y") },
  ]);
  return { ...box, landmarks: Object.fromEntries(five) };
}

function withRoll(box: LabelledBox): LabelledBox {
  const { left_eye: left, right_eye: right } = box.landmarks ?? {};
  return left && right
    ? { ...box, roll: (Math.atan2(right.y - left.y, right.x - left.x) * 180) / Math.PI }
    : box;
}

/** One photo for each tile of some sheets, so that no face has its neighbouring tiles for a background. */
export async function readTiles(labels: string, side: number): Promise<LabelledPhoto[]> {
  const tiles: LabelledPhoto[] = [];
  for (const sheet of await readLabels(labels)) {
    const corners = sheet.boxes.map(({ x, y, width, height }) =>
      [x + width / 2, y + height / 2].map((centre) => centre - (centre % side)),
    );
    const views = corners.map(([left, top]) => ({
      width: side,
      height: side,
      transform: [1, 0, 0, 1, left, top] as const,
    }));
    warpAll(await imageOf(sheet), views).forEach((image, i) => {
      const move = ({ x, y }: { x: number; y: number }) => ({ x: x - corners[i][0], y: y - corners[i][1] });
      const box = sheet.boxes[i];
      const landmarks = Object.fromEntries(
        Object.entries(box.landmarks ?? {}).map(([name, point]) => [name, move(point)]),
      );
      tiles.push({
        name: `${sheet.name}, tile ${i}`,
        image,
        boxes: [{ ...box, ...move(box), landmarks }],
        partial: true,
      });
    });
  }
  return tiles;
}

const relabel = (photos: LabelledPhoto[], change: (box: LabelledBox) => LabelledBox) =>
  photos.map((photo) => ({ ...photo, boxes: photo.boxes.map(change) }));

/** The large faces of `face-parts`, with five landmarks each. */
export const readLargeFaces = async (data: string, split: "train" | "test") =>
  relabel(await readTiles(join(data, `face-parts/${split}.json`), 176), (box) => withRoll(fiveOf68(box)));

/** Every training photo, in memory. */
export async function readTrainingPhotos(data: string): Promise<LabelledPhoto[]> {
  const backgrounds = (await listImages(join(data, "backgrounds"))).map((name) => ({
    name,
    image: () => readImage(name),
    boxes: [],
  }));
  const whole: LabelledPhoto[] = [];
  for (const photo of [...(await readLabels(join(data, "scenes/annotations.json"))), ...backgrounds]) {
    whole.push({ ...photo, image: toGrey(await imageOf(photo)) });
  }
  const small = relabel(await readTiles(join(data, "faces/annotations.json"), 80), withRoll);
  return [...(await readLargeFaces(data, "train")), ...small, ...whole];
}
