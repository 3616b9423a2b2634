import { mirrorView, type Oblong, offsetFrom, SIDE_READOUTS, viewOfOblong } from "@svmface/detector/internal";
import { type Box, iou, type View } from "@svmface/image";
import type { Random } from "@svmface/kernel";
import type { LabelledWindow } from "@svmface/layers";
import { HIT_IOU } from "../evaluate.js";
import { createCamera } from "../learned/camera.js";
import { PATCH_OBJECT_SIZE, PATCH_SIDE } from "../learned/patches.js";
import { coverPartly, createDeviation, pick, TARGET_UNIT } from "../learned/windows.js";
import { BACKGROUND_IOU, type BoxPatch, type BoxPatches } from "./patches.js";
import type { LabellerPlan } from "./plan.js";

const NO_TARGETS = SIDE_READOUTS.map(() => Number.NaN);

/** A box near a patch's own that is still clearly on an object, or still clearly on none. It ends at the patch's own box. */
function placeBox(
  { objects }: BoxPatch,
  onObject: boolean,
  { shift, scale }: LabellerPlan["variation"],
  random: Random,
) {
  for (let tries = 4; ; tries--) {
    const deviate = tries > 0 ? createDeviation(random) : () => 0;
    const [x, y] = [0, 0].map(() => PATCH_SIDE / 2 + PATCH_OBJECT_SIZE * deviate(shift));
    const [width, height] = [0, 0].map(() => PATCH_OBJECT_SIZE * Math.exp(deviate(scale)));
    const overlaps = objects.map((object) =>
      iou(object, { x: x - width / 2, y: y - height / 2, width, height }),
    );
    const most = Math.max(0, ...overlaps);
    if (tries === 0 || (onObject ? most >= HIT_IOU - 0.05 : most < BACKGROUND_IOU))
      return { x, y, width, height, object: onObject ? objects[overlaps.indexOf(most)] : undefined };
  }
}

const readoutsFor = (from: Oblong, { x, y, width, height }: Box) => [
  ...offsetFrom({ ...from, size: 1 }, { x: x + width / 2, y: y + height / 2 }).map(
    (offset, axis) => offset / (axis ? from.height : from.width),
  ),
  Math.log(width / from.width),
  Math.log(height / from.height),
];

/** A square view, and the read-outs that would fit its box to an object. */
interface Framed {
  readonly view: View;
  readonly readouts: readonly number[];
}

const mirrored = ({ view, readouts: [right, ...rest] }: Framed): Framed => ({
  view: mirrorView(view),
  readouts: [-right, ...rest],
});

function turnedByQuarter({ view, readouts: [right, down, wider, higher] }: Framed): Framed {
  const [a, b, c, d, e, f] = view.transform;
  return mirrored({
    view: { ...view, transform: [c, d, a, b, e, f] },
    readouts: [down, right, higher, wider],
  });
}

function turnAtRandom(
  framed: Framed,
  { mirror, quarterTurn, halfTurn }: LabellerPlan["variation"],
  random: Random,
): Framed {
  let quarters = random.uniform() < halfTurn ? 2 : 0;
  if (random.uniform() < quarterTurn) quarters += pick([1, 3], random);
  let turned = framed;
  while (quarters-- > 0) turned = turnedByQuarter(turned);
  return mirror && random.uniform() < 0.5 ? mirrored(turned) : turned;
}

/** A function that draws a random window of a patch. That of an object has its label, and the read-outs that would fit its sides. */
export function createBoxDrawer(
  { negatives }: BoxPatches,
  { architecture: { side }, objectSize, variation }: LabellerPlan,
) {
  const photograph = createCamera(side, objectSize, variation);
  return (patch: BoxPatch, onObject: boolean, random: Random): LabelledWindow => {
    const { object, ...box } = placeBox(patch, onObject, variation, random);
    const roll = (random.normal() * variation.rotation * Math.PI) / 180;
    const framed = {
      view: viewOfOblong({ ...box, roll }, objectSize, side),
      readouts: object ? readoutsFor({ ...box, roll }, object) : NO_TARGETS,
    };
    const { view, readouts } = turnAtRandom(framed, variation, random);
    const pixels = photograph(patch, view, random, (copy) => {
      if (random.uniform() < variation.covered)
        coverPartly(copy, () => pick(negatives, random).pixels, random);
    });
    return { pixels, label: object?.label ?? 0, targets: readouts.map((readout) => readout / TARGET_UNIT) };
  };
}
