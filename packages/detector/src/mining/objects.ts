import { checkOptions, demand, demandCount } from "@svmface/checks";
import { type Features, findFeaturesProblem, layoutOf, sizeOf } from "@svmface/image/internal";
import { createRandom, type Rows, type TaskOptions, toRows } from "@svmface/kernel";
import { pace } from "@svmface/kernel/internal";
import { usualSteps } from "../create-model.js";
import { describeWindow } from "../describe.js";
import { createEngine } from "../frame.js";
import type { Window } from "../model.js";
import { chooseLabel, describeBox, imageOf, type LabelledPhoto, objectsOf } from "./photo.js";
import { quantile } from "./quantile.js";
import { nearestWindow, windowFor } from "./window.js";

/** A window that suits some labelled objects. It is all that `createModel` needs beside a cascade. */
export interface ObjectWindow extends Window {
  readonly label: string;
  /** The objects' median width over height. */
  readonly aspect: number;
  /** A little under the size of the smallest objects, in the photos' pixels. */
  readonly minSize: number;
}

export interface DescribeOptions extends TaskOptions {
  /** The label to describe. Needed if the boxes have several. */
  readonly label?: string;
  /** Default: "gradients". */
  readonly features?: Features;
  /** About how many cells the window has. Default: as many as hold 600 values. */
  readonly cells?: number;
  /** The share of an object's size that the window takes in on every side. The default, −0.05, suits tight crops too. */
  readonly margin?: number;
  /** Vectors for each object. The first is centred on it; the others are off by as much as a scan's may be. Default: 4. */
  readonly looks?: number;
  /** Whether every second look is mirrored. Default: false. */
  readonly mirror?: boolean;
  readonly seed?: number;
}

const USUAL_VALUES = 600;

function chooseWindow(photos: readonly LabelledPhoto[], options: DescribeOptions): ObjectWindow {
  const { features = "gradients", margin = -0.05 } = options;
  const problem = findFeaturesProblem(features);
  if (problem) throw new RangeError(`The window cannot be made: ${problem}.`);
  const { cells = Math.round(USUAL_VALUES / layoutOf(features).channels) } = options;
  demandCount("cells", cells, 4);
  const label = chooseLabel(photos, options.label);
  const { wanted, aspect } = objectsOf(photos, label);
  if (wanted.length === 0) throw new RangeError("None of the boxes has an area.");
  const least = -Math.sqrt(Math.min(aspect, 1 / aspect)) / 2;
  demand(margin > least && margin <= 1, "margin", margin, `above ${least.toFixed(2)}, and at most 1`);
  const minSize = 0.8 * quantile(wanted.map(sizeOf), 0.02);
  return { ...windowFor(features, aspect, cells, margin), label: label ?? "object", aspect, minSize };
}

/**
 * Chooses a window for the labelled objects, and gives their vectors as a scan would see them, one in each row.
 * @throws RangeError naming the option or the box that cannot be used, or saying what the photos lack.
 * @example
 * const { window, vectors } = await describeObjects(await readLabels("cars"), { mirror: true });
 * console.log(window.shape, vectors.shape);
 */
export async function describeObjects(
  photos: readonly LabelledPhoto[],
  options: DescribeOptions = {},
): Promise<{ window: ObjectWindow; vectors: Rows }> {
  checkOptions(options, [
    "label",
    "features",
    "cells",
    "margin",
    "looks",
    "mirror",
    "seed",
    "onProgress",
    "signal",
  ]);
  const { looks = 4, mirror = false, seed = 0 } = options;
  demandCount("looks", looks);
  const window = chooseWindow(photos, options);
  const scan = { ...window, ...usualSteps(window.features) };
  const engine = createEngine([], layoutOf(window.features).colour);
  const random = createRandom(seed);
  const vectors: Uint8Array[] = [];
  for (const [index, photo] of photos.entries()) {
    await pace(options, "Describing the objects", index / photos.length);
    const { wanted } = objectsOf([photo], window.label);
    if (wanted.length === 0) continue;
    engine(await imageOf(photo), (frame) => {
      for (const box of wanted) {
        const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
        if (x < 0 || y < 0 || x > frame.width || y > frame.height)
          throw new RangeError(
            `${describeBox(photo, box)} lies outside the ${frame.width}×${frame.height} picture.`,
          );
        const object = { x, y, size: sizeOf(box), roll: 0 };
        for (let look = 0; look < looks; look++) {
          const pose = look === 0 ? object : nearestWindow(object, scan, random);
          vectors.push(describeWindow(frame, window, pose, "scan", mirror && look % 2 === 1));
        }
      }
    });
  }
  return { window, vectors: toRows(vectors) };
}
