import { checkOptions, demandCount } from "@svmface/checks";
import type { Point } from "@svmface/detector";
import type { Image } from "@svmface/image";
import { checkFaces, checkMargin, type EditedImage, type Face } from "./faces.js";
import { resample } from "./resample.js";

export interface CropOptions {
  /** The crop's side in pixels. By default, it keeps the image's own scale. */
  readonly size?: number;
  /** What is added on each side, as a share of the box's longer side. Default 0.3. */
  readonly margin?: number;
  /** Whether to turn the face upright, with its eyes level and at a fixed place. Default false. */
  readonly align?: boolean;
}

/** A square around a face. */
interface Square extends Point {
  readonly side: number;
  /** Its clockwise turn in radians. */
  readonly angle: number;
}

/** A typical face, in heights of its box: from eye to eye, from the eyes to the mouth, and from the eyes to the centre. */
const TYPICAL = { eyes: 0.34, mouth: 0.37, centre: 0.135 };

const midpoint = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

function squareOfBox({ x, y, width, height }: Face, roll = 0): Square {
  return {
    x: x + width / 2,
    y: y + height / 2,
    side: Math.max(width, height),
    angle: (roll * Math.PI) / 180,
  };
}

/** By the landmarks; or if the model places no eyes, by the box and its roll. */
function alignedSquare(face: Face): Square {
  const [left, right, mouthLeft, mouthRight] = ["left_eye", "right_eye", "mouth_left", "mouth_right"].map(
    (name) => face.landmarks?.find((point) => point.name === name),
  );
  if (!left || !right || distance(left, right) === 0) return squareOfBox(face, face.roll);
  const eyes = midpoint(left, right);
  const angle = Math.atan2(right.y - left.y, right.x - left.x);
  // Turning the head shortens one of these distances and nodding the other, so the longer gives the scale.
  const toMouth = mouthLeft && mouthRight ? distance(eyes, midpoint(mouthLeft, mouthRight)) : 0;
  const side = Math.max(distance(left, right) / TYPICAL.eyes, toMouth / TYPICAL.mouth);
  const down = TYPICAL.centre * side;
  return { x: eyes.x - down * Math.sin(angle), y: eyes.y + down * Math.cos(angle), side, angle };
}

/**
 * A square picture of one face, in the image's colours. Where it reaches past the image, the edge is repeated.
 * @throws TypeError or RangeError, naming what is wrong with the image, the face or an option.
 * @example
 * const crops = detectFaces(photo).map((face) => cropFace(photo, face, { size: 160, align: true }));
 */
export function cropFace(image: Image, face: Face, options: CropOptions = {}): EditedImage {
  checkOptions(options, ["size", "margin", "align"]);
  const { margin = 0.3, align = false } = options;
  checkMargin(margin);
  checkFaces([face]);
  const square = align ? alignedSquare(face) : squareOfBox(face);
  const side = Math.max(1, Math.round(square.side * (1 + 2 * margin)));
  const { size = side } = options;
  demandCount("size", size);
  const [cos, sin] = [(Math.cos(square.angle) * side) / size, (Math.sin(square.angle) * side) / size];
  // An unturned crop starts on a whole pixel, so that at its own scale it is an exact copy.
  const snap = square.angle === 0 ? Math.round : Number;
  const [left, top] = [snap(square.x - (size * (cos - sin)) / 2), snap(square.y - (size * (sin + cos)) / 2)];
  return resample(image, { width: size, height: size, transform: [cos, sin, -sin, cos, left, top] });
}
