// Pictures to learn from: rings among discs and bars, on a noisy ground.

import type { LabelledPhoto } from "@svmface/detector/mining";
import { createRandom } from "@svmface/kernel";

const [WIDTH, HEIGHT, CELL] = [320, 240, 80];

/** Whether a point, in radii from the centre, lies on a shape. */
const SHAPES = {
  ring: (x: number, y: number) => Math.abs(Math.hypot(x, y) - 0.75) < 0.2,
  disc: (x: number, y: number) => Math.hypot(x, y) < 0.95,
  bar: (x: number, y: number) => Math.abs(x + y) < 0.3,
};

/** A picture with a box on each ring. */
export function drawRings(seed: number) {
  const random = createRandom(seed);
  const data = Uint8Array.from({ length: WIDTH * HEIGHT }, () => 60 + random.below(30));
  const boxes = [];
  for (let place = 0; place < (WIDTH * HEIGHT) / CELL ** 2; place++) {
    const [label, covers] = Object.entries(SHAPES)[random.below(3)];
    const side = 36 + random.below(30);
    const x = ((place * CELL) % WIDTH) + random.below(CELL - side);
    const y = Math.floor((place * CELL) / WIDTH) * CELL + random.below(CELL - side);
    const light = 60 + random.below(100);
    for (let down = 0; down < side; down++) {
      for (let right = 0; right < side; right++)
        if (covers((2 * right) / side - 1, (2 * down) / side - 1))
          data[(y + down) * WIDTH + x + right] += light;
    }
    if (label === "ring") boxes.push({ label, x, y, width: side, height: side });
  }
  return {
    name: `picture ${seed}`,
    image: { data, width: WIDTH, height: HEIGHT },
    boxes,
  } satisfies LabelledPhoto;
}
