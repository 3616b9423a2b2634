// Pictures of coloured shapes to learn from. The two lights differ only in colour, and the arrows only in direction.
import { createRandom } from "@svmface/kernel";

const [WIDTH, HEIGHT, CELL] = [240, 160, 80];
const disc = (x, y) => Math.hypot(x, y) < 0.95;
const arrow = (x, y) => (x < 0 ? Math.abs(y) < 1 + x : Math.abs(y) < 0.3);
const SHAPES = {
  red: { covers: disc, colour: [230, 90, 90], aspect: 1 },
  green: { covers: disc, colour: [40, 190, 70], aspect: 1 },
  post: { covers: (x, y) => Math.abs(x) < 0.4 || Math.abs(y) > 0.7, colour: [220, 220, 220], aspect: 0.45 },
  left: { covers: arrow, colour: [220, 220, 220], aspect: 1 },
  right: { covers: (x, y) => arrow(-x, y), colour: [220, 220, 220], aspect: 1 },
};

export function drawShapes(seed, labels) {
  const random = createRandom(seed);
  const data = Uint8Array.from({ length: 3 * WIDTH * HEIGHT }, () => 30 + random.below(30));
  const boxes = [];
  for (let place = 0; place < (WIDTH * HEIGHT) / CELL ** 2; place++) {
    const label = labels[random.below(labels.length)];
    const { covers, colour, aspect } = SHAPES[label];
    const height = 50 + random.below(20);
    const width = Math.round(height * aspect);
    const x = ((place * CELL) % WIDTH) + random.below(CELL - width);
    const y = Math.floor((place * CELL) / WIDTH) * CELL + random.below(CELL - height);
    for (let down = 0; down < height; down++) {
      for (let right = 0; right < width; right++) {
        if (covers((2 * right + 1) / width - 1, (2 * down + 1) / height - 1))
          data.set(colour, 3 * ((y + down) * WIDTH + x + right));
      }
    }
    boxes.push({ label, x, y, width, height });
  }
  return { name: `picture ${seed}`, image: { data, width: WIDTH, height: HEIGHT }, boxes };
}

export const drawMany = (count, labels, first = 0) =>
  Array.from({ length: count }, (_, i) => drawShapes(first + i, labels));
