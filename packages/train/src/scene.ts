import type { Point } from "@svmface/detector";
import { boxOf, type Candidate } from "@svmface/detector/engine";
import { isBackground, wrapAngle } from "@svmface/detector/internal";
import { type Box, type GreyImage, type Image, iou, type View, warp } from "@svmface/image";

/** A labelled object. Landmarks that are not known are at NaN. */
export type Truth = Omit<Candidate, "score">;

/** A labelled photo, or a piece of one, as plain data. */
export interface Scene {
  readonly image: GreyImage;
  readonly objects: readonly Truth[];
  readonly ignored: readonly Box[];
  readonly partial: boolean;
}

export type Labels = Omit<Scene, "image">;

/** A window is an example of an object from the IoU `positive` up, and of the background below `negative`. */
export interface Overlaps {
  readonly positive: number;
  readonly negative: number;
}

const LOOSE: Overlaps = { positive: 0.47, negative: 0.3 };

/** Where the labels of a scene land in a view of it that turns, scales and perhaps mirrors. */
export function moveLabels(scene: Labels, { transform }: View, mirroredLandmarks: readonly number[] = []) {
  const [a, b, c, d, e, f] = transform;
  const determinant = a * d - b * c;
  const zoom = 1 / Math.sqrt(Math.abs(determinant));
  const turn = Math.atan2(-c, d);
  const move = ({ x, y }: Point) => ({
    x: (d * (x - e) - c * (y - f)) / determinant,
    y: (a * (y - f) - b * (x - e)) / determinant,
  });
  const objects = scene.objects.map((object): Truth => {
    const points = determinant < 0 ? mirroredLandmarks.map((i) => object.landmarks[i]) : object.landmarks;
    const roll = Math.sign(determinant) * (object.roll - turn);
    return {
      ...move(object),
      size: object.size * zoom,
      roll,
      stretch: object.stretch,
      landmarks: points.map(move),
    };
  });
  const [cos, sin] = [Math.abs(Math.cos(turn)) * zoom, Math.abs(Math.sin(turn)) * zoom];
  const ignored = scene.ignored.map((box): Box => {
    const { x, y } = move({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
    const [width, height] = [cos * box.width + sin * box.height, sin * box.width + cos * box.height];
    return { x: x - width / 2, y: y - height / 2, width, height };
  });
  return { objects, ignored, partial: scene.partial };
}

/** A view of a scene, with its labels. */
export function reframe(
  scene: Labels & { image: Image },
  view: View,
  mirroredLandmarks?: readonly number[],
): Scene {
  return { image: warp(scene.image, view), ...moveLabels(scene, view, mirroredLandmarks) };
}

/** Tells what a box in a scene is an example of. */
export function groundTruthOf({ objects, ignored, partial }: Labels, aspect: number, overlaps = LOOSE) {
  const boxes = objects.map((object) => boxOf(object, aspect));
  return {
    objectAt(guess: Truth): Truth | undefined {
      const box = boxOf(guess, aspect);
      const upright = ({ roll }: Truth) => Math.abs(wrapAngle(roll - guess.roll)) < Math.PI / 4;
      return objects.find((object, i) => iou(boxes[i], box) >= overlaps.positive && upright(object));
    },
    isBackground: (guess: Truth) =>
      isBackground(boxOf(guess, aspect), { objects: boxes, ignored, partial }, overlaps.negative),
  };
}
