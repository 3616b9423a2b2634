import { createRandom } from "@svmface/kernel";
import { randomCascade } from "../../rsv-cascade/test/naive.js";

export function noise(seed, width, height) {
  const random = createRandom(seed);
  return { width, height, data: Uint8Array.from({ length: width * height }, () => random.below(256)) };
}

export function randomModel(
  seed,
  { features = "gradients", columns = 3, rows = 4, stride = 1, readouts = 0 } = {},
) {
  const cascade = randomCascade(seed, { columns, rows, channels: features === "pixels" ? 1 : 8 }, readouts);
  return {
    label: `thing ${seed}`,
    aspect: 1,
    landmarks: [],
    scan: { features, objectSize: 12, cascade, stride, scaleStep: 1.2 },
    verifiers: [],
    calibration: { gain: 1, bias: 0 },
    defaults: { threshold: 0.5, minSize: 12, sizeGrowth: 0 },
  };
}
