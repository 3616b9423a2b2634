// YuNet's landmarks lean towards those of an average face. Each is moved to where the photo looks most like the mean of
// that landmark's surroundings in many photos.
import { viewAround } from "@svmface/detector/internal";
import { warpAll } from "@svmface/image";
import { keypointsOf } from "./yunet.js";

/** In hundredths of the face's size: the side of what is compared, the longest move, and the deviation of YuNet's error. */
const [SIDE, REACH, DEVIATION] = [24, 6, 2.5];
const FULL = SIDE + 2 * REACH;
/** A place whose correlation is higher by this much counts e times as much. */
const SOFTNESS = 0.1;
/** With its eyes nearer than this share of its size, a face is turned too far to look like the mean. */
const FRONTAL = 0.3;

/** The upright surroundings of each of a face's landmarks, and their views. A face in profile has none. */
export function surroundingsOf(image, { bbox: [, , width, height], keypoints }) {
  const size = Math.sqrt(width * height);
  const [across, down] = [keypoints[3] - keypoints[0], keypoints[4] - keypoints[1]];
  if (!(Math.hypot(across, down) >= FRONTAL * size)) return [];
  const roll = Math.atan2(down, across);
  const views = Array.from({ length: keypoints.length / 3 }, (_, i) =>
    viewAround({ x: keypoints[3 * i], y: keypoints[3 * i + 1], roll }, size / 100, FULL, FULL),
  );
  return warpAll(image, views).map(({ data }, i) => ({ data, view: views[i] }));
}

/** Gives the values a mean of 0 and a length of 1, in place. */
function standardise(values) {
  let [sum, squares] = [0, 0];
  for (let i = 0; i < values.length; i++) sum += values[i];
  for (let i = 0; i < values.length; i++) {
    const centred = values[i] - sum / values.length;
    values[i] = centred;
    squares += centred ** 2;
  }
  const gain = 1 / Math.sqrt(squares + 1e-3);
  for (let i = 0; i < values.length; i++) values[i] *= gain;
  return values;
}

const patch = new Float32Array(SIDE * SIDE);

/** The standardised patch at a move from the middle. It is valid until the next call. */
function patchAt(data, right, down) {
  for (let y = 0, at = 0; y < SIDE; y++)
    for (let x = 0; x < SIDE; x++) patch[at++] = data[(REACH + down + y) * FULL + REACH + right + x];
  return standardise(patch);
}

/** For each landmark, the mean look of its surroundings in some faces. */
export const templatesOf = (faces) =>
  faces[0].map((_, landmark) => {
    const sums = new Float32Array(SIDE * SIDE);
    for (const face of faces)
      for (const [i, value] of patchAt(face[landmark].data, 0, 0).entries()) sums[i] += value;
    return standardise(sums);
  });

/** The mean of the places near a landmark, each weighted by its likeness to the template and by its nearness. */
function likeliestPlace({ data, view }, template) {
  let [total, x, y] = [0, 0, 0];
  for (let down = -REACH; down <= REACH; down++) {
    for (let right = -REACH; right <= REACH; right++) {
      const seen = patchAt(data, right, down);
      let correlation = 0;
      for (let i = 0; i < seen.length; i++) correlation += seen[i] * template[i];
      const weight = Math.exp(correlation / SOFTNESS - (right ** 2 + down ** 2) / (2 * DEVIATION ** 2));
      [total, x, y] = [total + weight, x + weight * right, y + weight * down];
    }
  }
  return placeIn(view, FULL / 2 + x / total, FULL / 2 + y / total);
}

/** Where a view's point lies in its photo. */
export const placeIn = ({ transform: [a, b, c, d, e, f] }, x, y) => [a * x + c * y + e, b * x + d * y + f];

export const snappedKeypoints = (surroundings, templates) =>
  keypointsOf(surroundings.flatMap((each, landmark) => likeliestPlace(each, templates[landmark])));
