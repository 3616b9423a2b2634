// A pass on gradients cannot be told to ignore the edge of a tight crop, so such crops are given surroundings.
import { type GreyImage, resize, warp } from "@svmface/image";
import { createRandom } from "@svmface/kernel";
import { imageOf, type LabelledPhoto } from "@svmface/train";

/** In the result: the crop's side, the room around it, and the width over which it fades in, in pixels. */
const [SIDE, MARGIN, FADE] = [80, 30, 9];
const FULL = SIDE + 2 * MARGIN;

/** A square crop of `side` pixels, faded into a random piece of one of the backgrounds. */
export function surround(
  crop: LabelledPhoto,
  side: number,
  backgrounds: readonly GreyImage[],
  seed: number,
): LabelledPhoto {
  const zoom = SIDE / side;
  const boxes = crop.boxes.map(({ x, y, width, height, label, roll }) => ({
    ...{ label, roll },
    x: MARGIN + zoom * x,
    y: MARGIN + zoom * y,
    width: zoom * width,
    height: zoom * height,
  }));

  async function image() {
    const random = createRandom(seed);
    const background = backgrounds[random.below(backgrounds.length)];
    const [left, top] = [random.below(background.width - FULL), random.uniform(FULL, background.height)];
    // Upside down, so that any face in it is none.
    const picture = warp(background, { width: FULL, height: FULL, transform: [1, 0, 0, -1, left, top] });
    resize(await imageOf(crop), { width: SIDE, height: SIDE }).data.forEach((level, i) => {
      const [x, y] = [i % SIDE, Math.floor(i / SIDE)];
      const at = (y + MARGIN) * FULL + x + MARGIN;
      const inset = Math.min(x + 1, y + 1, SIDE - x, SIDE - y);
      picture.data[at] += Math.round(Math.min(1, inset / FADE) * (level - picture.data[at]));
    });
    return picture;
  }
  return { ...crop, boxes, image };
}
