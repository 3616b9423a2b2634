import type { Detection, ImageRegion, Point } from "@svmface/detector";

/** The region's sides, in the geometric mean of the distances from eye to eye and from eyes to mouth. */
const SIDES = { width: 0.7, height: 0.46 };

const middle = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * Where the mouth model starts to look: centred between the mouth's corners, and turned with the eyes.
 * @throws TypeError if the face lacks the landmarks of the eyes or the mouth.
 */
export function mouthRegion(face: Pick<Detection, "landmarks">): ImageRegion {
  const [leftEye, rightEye, left, right] = ["left_eye", "right_eye", "mouth_left", "mouth_right"].map(
    (name) => {
      const point = face?.landmarks?.find((landmark) => landmark.name === name);
      if (!point)
        throw new TypeError(`The face has no landmark named "${name}"; pass one that detectFaces found.`);
      return point;
    },
  );
  const { x, y } = middle(left, right);
  const unit = Math.sqrt(distance(leftEye, rightEye) * distance(middle(leftEye, rightEye), { x, y }));
  const [width, height] = [SIDES.width * unit, SIDES.height * unit];
  const roll = (Math.atan2(rightEye.y - leftEye.y, rightEye.x - leftEye.x) * 180) / Math.PI;
  return { x: x - width / 2, y: y - height / 2, width, height, roll };
}
