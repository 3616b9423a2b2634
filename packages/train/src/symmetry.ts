// Mirroring or turning the examples multiplies them, if such a copy of an object is another such object. An arrow's is not.
import { createEngine, describeWindow } from "@svmface/detector/engine";
import { windowFor } from "@svmface/detector/internal";
import type { Dataset } from "./dataset.js";
import { drawEvenly } from "./mining/mine.js";

/**
 * For each way to change an object, the share of the objects whose nearest other one, with the same label, is nearer when changed
 * so. That is a half where such copies are as likely as the objects themselves, and 0 where they never occur.
 */
export interface Symmetry {
  readonly mirror: number;
  readonly quarterTurn: number;
  readonly halfTurn: number;
}

const MOST_OBJECTS = 300;
/** With fewer objects nothing can be told. Most things can be mirrored, and stand upright. */
const FEWEST_OBJECTS = 20;
const USUAL: Symmetry = { mirror: 0.5, quarterTurn: 0, halfTurn: 0 };

function distance(a: Uint8Array, b: Uint8Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] - b[i]) ** 2;
  return sum;
}

export function measureSymmetry({ patches, aspect }: Dataset): Symmetry {
  if (patches.length < FEWEST_OBJECTS) return USUAL;
  const window = windowFor("gradients", aspect, 40, -0.05);
  const engine = createEngine([]);
  const objects = drawEvenly(patches, Math.min(MOST_OBJECTS, patches.length), [0]).map(
    ({ scene, label, source }) =>
      engine(scene.image, (frame) => {
        const seen = (roll: number, mirrored = false) =>
          describeWindow(frame, window, { ...scene.objects[0], roll }, "scan", mirrored);
        return {
          label,
          source,
          plain: seen(0),
          mirror: seen(0, true),
          quarterTurn: seen(Math.PI / 2),
          halfTurn: seen(Math.PI),
        };
      }),
  );
  const nearestAs = (change: keyof Symmetry | "plain") =>
    objects.map(({ label, source, plain }) =>
      objects.reduce(
        (least, other) =>
          other.label === label && other.source !== source
            ? Math.min(least, distance(plain, other[change]))
            : least,
        Infinity,
      ),
    );
  const unchanged = nearestAs("plain");
  const compared = unchanged.filter(Number.isFinite).length;
  if (compared < FEWEST_OBJECTS) return USUAL;
  const share = (change: keyof Symmetry) =>
    nearestAs(change).filter((least, i) => least < Infinity && least <= unchanged[i]).length / compared;
  return { mirror: share("mirror"), quarterTurn: share("quarterTurn"), halfTurn: share("halfTurn") };
}
