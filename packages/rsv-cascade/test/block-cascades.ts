import { enlarge } from "@svmface/integral-image";
import { createRandom } from "@svmface/kernel";
import { wholeRegion } from "../src/cascade.js";

/** A random cascade of `size` block vectors, each of 2×2-pixel squares in three levels. */
export function randomBlockCascade(seed, columns, rows, size = 7) {
  const random = createRandom(seed);
  const shape = { columns, rows, channels: 1 };
  const vectors = Array.from({ length: size }, () => {
    const levels = [0, 1, 2].map(() => random.below(300) - 20);
    const data = new Float32Array((columns * rows) / 4).map(() => levels[random.below(3)]);
    return [...enlarge({ data, width: columns / 2, height: rows / 2 }, 2).data];
  });
  const gamma = 1e-4 / (columns * rows);
  const bank = {
    region: wholeRegion(shape),
    gamma,
    vectors: Float32Array.from(vectors.flat()),
    blocks: true,
  };
  const stages = [1, Math.ceil(size / 2), size].map((length) => ({
    weights: Float32Array.from({ length }, random.normal),
    bias: 0,
    threshold: -0.4,
  }));
  return { shape, banks: [bank], stages, readouts: [] };
}
