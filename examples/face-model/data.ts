// The face models' data sets. The model cards name their authors and terms, and README.md says where they come from.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type GreyImage, sizeOf, toGrey, warpAll } from "@svmface/image";
import { listImages, readImage, readLabels } from "@svmface/node";
import { imageOf, type LabelledBox, type LabelledPhoto } from "@svmface/train";
import { surround } from "./surround.js";

/** Where the data lies: the sets that are prepared for us, and those that are taken from their public repositories. */
export interface Folders {
  readonly data: string;
  readonly fetched: string;
}

/** A set's photos: those to learn from, and those that are held back to choose settings and the threshold. */
export interface FaceSet {
  readonly training: readonly LabelledPhoto[];
  readonly heldBack?: readonly LabelledPhoto[];
  /** What the passes on gradients learn from, if not from `training`. */
  readonly forGradients?: readonly LabelledPhoto[];
}

/** Where the five landmarks are among the 68 of iBUG; an eye is the mean of its outline. */
const IBUG = {
  left_eye: [36, 37, 38, 39, 40, 41],
  right_eye: [42, 43, 44, 45, 46, 47],
  nose: [30],
  mouth_left: [48],
  mouth_right: [54],
};
/** A smaller face is neither a face nor background. */
const SMALLEST_FACE = 21;
const FAIRFACE_SIDE = 224;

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

/** The roll is that of the line between the eyes. In a profile that line is too short to tell. */
function withRoll(box: LabelledBox): LabelledBox {
  const { left_eye: left, right_eye: right } = box.landmarks ?? {};
  if (!left || !right || Math.hypot(right.x - left.x, right.y - left.y) < 0.2 * sizeOf(box)) return box;
  return { ...box, roll: (Math.atan2(right.y - left.y, right.x - left.x) * 180) / Math.PI };
}

/** Sets of five points mark the nose lower than iBUG does, by about this share of its way to the eyes. */
const NOSE_RISE = 0.11;

function raiseNose(box: LabelledBox): LabelledBox {
  const { left_eye: left, right_eye: right, nose } = box.landmarks ?? {};
  if (!left || !right || !nose) return box;
  const raised = (axis: "x" | "y") => nose[axis] + NOSE_RISE * ((left[axis] + right[axis]) / 2 - nose[axis]);
  return { ...box, landmarks: { ...box.landmarks, nose: { x: raised("x"), y: raised("y") } } };
}

/** The set with its noses where iBUG has them, so that the locator learns one convention. */
export const withIbugNoses =
  (read: (folders: Folders) => Promise<FaceSet>) =>
  async (folders: Folders): Promise<FaceSet> => {
    const set = await read(folders);
    const isIbug = ({ name }: LabelledPhoto) => /face-parts|(helen|lfpw)-/.test(name);
    return {
      ...set,
      training: set.training.map((photo) =>
        isIbug(photo) ? photo : { ...photo, boxes: photo.boxes.map(raiseNose) },
      ),
    };
  };

const ignoreIfSmall = (box: LabelledBox) => (sizeOf(box) < SMALLEST_FACE ? { ...box, ignore: true } : box);

const relabel = (photos: readonly LabelledPhoto[], change: (box: LabelledBox) => LabelledBox) =>
  photos.map((photo) => ({ ...photo, boxes: photo.boxes.map(change) }));

const holdBack = (photos: readonly LabelledPhoto[], period: number): FaceSet => ({
  training: photos.filter((_, i) => i % period !== 0),
  heldBack: photos.filter((_, i) => i % period === 0),
});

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

/** The large faces of `face-parts`, with five landmarks each. */
export const readLargeFaces = async (data: string, split: "train" | "test") =>
  relabel(await readTiles(join(data, `face-parts/${split}.json`), 176), (box) => withRoll(fiveOf68(box)));

/** WIDER FACE's list is a file name, a count, and a line for each face: its box, then its blur, two more marks, invalid and occlusion. */
function readWider({ data, fetched }: Folders): LabelledPhoto[] {
  const leftOut = new Set(readFileSync(join(data, "wider-val-leave-out.txt"), "utf8").split("\n"));
  const list = readFileSync(join(fetched, "wider_face_split/wider_face_val_bbx_gt.txt"), "utf8");
  return list.split(/\n(?=\d+--)/).flatMap((entry) => {
    const [name, , ...lines] = entry.trim().split("\n");
    const boxes = lines.map((line) => {
      const [x, y, width, height, blur, , , invalid, occlusion] = line.split(" ").map(Number);
      const ignore = invalid === 1 || (blur === 2 && occlusion === 2);
      return ignoreIfSmall({ x, y, width, height, label: "face", ignore });
    });
    const image = () => readImage(join(fetched, "WIDER_val/images", name));
    return leftOut.has(name) ? [] : [{ name, image, boxes }];
  });
}

/** Which model-labelled files are read: those of YuNet's look at each whole photo, or those with its landmarks from close up. */
type Look = "" | "-close";

/** FairFace's crops are of one face each, and what else they show has no sure label. */
async function readFairFace(
  { fetched }: Folders,
  look: Look = "",
): Promise<Required<Omit<FaceSet, "heldBack">>> {
  const crops = relabel(await readLabels(join(fetched, `fairface${look}.json`)), withRoll);
  const training = crops.flatMap((crop) => {
    const boxes = crop.boxes.filter((box) => !box.ignore && sizeOf(box) > 100);
    return boxes.length === 1 ? [{ ...crop, boxes, partial: true }] : [];
  });
  // They are many and easy to find, and would crowd out the other sets.
  return { training, forGradients: training.filter((_, i) => i % 4 === 0) };
}

async function readOpenImages({ fetched }: Folders, look: Look = ""): Promise<FaceSet> {
  const photos = await readLabels(join(fetched, `open-images${look}.json`));
  return holdBack(
    relabel(photos, (box) => ignoreIfSmall(withRoll(box))),
    8,
  );
}

/** For a model that has few other faces: most crops get surroundings, and the faces that have their own count three times. */
async function readFairFaceAmongOpenImages(folders: Folders): Promise<FaceSet> {
  const { training, forGradients } = await readFairFace(folders, "-close");
  const scenes = (await readOpenImages(folders, "-close")).training;
  const backgrounds: GreyImage[] = [];
  for (const photo of scenes.filter((_, i) => i % 5 === 0)) backgrounds.push(toGrey(await imageOf(photo)));
  const crops = forGradients.map((crop, i) =>
    i % 4 === 0 ? crop : surround(crop, FAIRFACE_SIDE, backgrounds, i),
  );
  const again = scenes.map((photo) => ({ ...photo, partial: true }));
  return { training, forGradients: [...crops, ...again, ...again] };
}

export const SETS = {
  tiles: async ({ data }) => ({
    training: [
      ...(await readLargeFaces(data, "train")),
      ...relabel(await readTiles(join(data, "faces/annotations.json"), 80), withRoll),
    ],
  }),
  scenes: async ({ data }) => ({
    training: await readLabels(join(data, "scenes/annotations.json")),
    heldBack: await readLabels(join(data, "validation/annotations.json")),
  }),
  backgrounds: async ({ data }) => ({
    training: (await listImages(join(data, "backgrounds"))).map((name) => ({
      name,
      image: () => readImage(name),
      boxes: [],
    })),
  }),
  masks: async ({ data }) => ({
    training: (await readLabels(join(data, "masks/train/annotations.json"))).map((photo) => ({
      ...photo,
      partial: true,
    })),
  }),
  wider: async (folders) => holdBack(readWider(folders), 8),
  fairFace: readFairFace,
  fairFaceAmongOpenImages: readFairFaceAmongOpenImages,
  openImages: readOpenImages,
  openImagesFromClose: (folders) => readOpenImages(folders, "-close"),
} satisfies Record<string, (folders: Folders) => Promise<FaceSet>>;
