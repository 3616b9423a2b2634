import { fileURLToPath } from "node:url";
import { detectFaces } from "@svmface/face";
import { type GreyImage, warp } from "@svmface/image";
import { createRandom } from "@svmface/kernel";
import { readImage } from "@svmface/node";

/** A face of some size that moves along `at`, a function from the frame's number to its centre. */
export interface Actor {
  readonly size: number;
  at(frame: number): readonly [x: number, y: number];
}

const STAGE = { width: 480, height: 200 };
/** The side of an actor's picture, in face sizes. */
const CUT_OUT = 1.5;

/** Two faces enter from opposite sides, cross and leave; a third drops in meanwhile, and stays. */
export const CROSSING: readonly Actor[] = [
  { size: 50, at: (frame) => [-60 + 4 * frame, 130] },
  { size: 56, at: (frame) => [580 - 4.5 * frame, 135] },
  { size: 36, at: (frame) => [380, Math.min(40, -200 + 3 * frame)] },
];

/** Frames of a made-up video with grain, in which copies of the demo photo's face move about. Later actors are in front. */
export async function* play(actors: readonly Actor[], frames: number): AsyncGenerator<GreyImage> {
  const photo = await readImage(fileURLToPath(new URL("../demo/astronaut.jpg", import.meta.url)));
  const [face] = detectFaces(photo);
  const random = createRandom(0);
  for (let frame = 0; frame < frames; frame++) {
    const data = new Uint8Array(STAGE.width * STAGE.height).fill(110);
    for (const { size, at } of actors) {
      const [x, y] = at(frame);
      const step = Math.sqrt(face.width * face.height) / size;
      const [left, top] = [face.x + face.width / 2 - x * step, face.y + face.height / 2 - y * step];
      const layer = warp(photo, { ...STAGE, transform: [step, 0, 0, step, left, top] }).data;
      for (let i = 0; i < data.length; i++) {
        const [right, down] = [(i % STAGE.width) - x, Math.floor(i / STAGE.width) - y];
        if (Math.max(Math.abs(right), Math.abs(down)) < (CUT_OUT * size) / 2) data[i] = layer[i];
      }
    }
    for (let i = 0; i < data.length; i++) data[i] = 0.9 * data[i] + random.below(16);
    yield { ...STAGE, data };
  }
}
