// A labeller takes long over each candidate, so a scan is loosened or tightened until it gives as many as there is time for.
import { iou, type Model } from "@svmface/detector";
import { boxOf, createEngine } from "@svmface/detector/engine";
import {
  imageOf,
  type LabelledPhoto,
  proposeCandidates,
  quantile,
  shiftThresholds,
  thin,
  USUAL_PHOTO_PIXELS,
} from "@svmface/detector/internal";
import { HIT_IOU } from "../evaluate.js";
import { drawEvenly } from "../mining/mine.js";
import type { LabellerPlan } from "./plan.js";

/** Each object adds this many to the candidates that a labeller is allowed. */
const PER_OBJECT = 2;
/** Whatever that allows, no more than this share of the objects lose their best candidate. */
const MOST_LOST = 0.05;
/** How far all the thresholds of a scan may fall. The first that is within the allowance is taken. */
const SLACKS = [1.2, 0.8, 0.4];
/** The photos that are searched: no more than so many, or so many pixels. */
const SAMPLE = { photos: 40, pixels: 4e7 };

/** A finder's part of the labeller's time. */
export type Budget = Pick<LabellerPlan, "candidates" | "maxOverlap"> & { readonly share: number };

/** The scores of a scan's candidates on a sample of the photos, those of each object's best one, and how many are allowed. */
async function trySample(
  finder: Model,
  photos: readonly LabelledPhoto[],
  { candidates, maxOverlap, share }: Budget,
) {
  const { scan, aspect } = finder;
  const engine = createEngine([scan]);
  const [scores, bests]: number[][] = [[], []];
  let [pixels, objects] = [0, 0];
  for (const photo of drawEvenly(photos, Math.min(photos.length, SAMPLE.photos), [0])) {
    if (pixels > SAMPLE.pixels) break;
    const found = engine(await imageOf(photo), (frame) => {
      pixels += frame.width * frame.height;
      return thin(proposeCandidates(frame, [{ ...finder, verifiers: [] }], {})[0], aspect, maxOverlap);
    });
    for (const { score } of found) scores.push(score);
    for (const box of photo.boxes.filter(({ ignore }) => !ignore)) {
      const best = found.find((each) => iou(boxOf(each, aspect), box) >= HIT_IOU);
      if (best) bests.push(best.score);
      objects++;
    }
  }
  return {
    scores,
    bests,
    allowed: Math.round(share * ((candidates * pixels) / USUAL_PHOTO_PIXELS + PER_OBJECT * objects)),
  };
}

/** The finder with its scan's thresholds lowered, if that keeps it within its budget. */
export async function loosen(
  finder: Model,
  photos: readonly LabelledPhoto[],
  budget: Budget,
): Promise<Model> {
  for (const slack of SLACKS) {
    const looser = { ...finder, scan: shiftThresholds(finder.scan, -slack) };
    const { scores, allowed } = await trySample(looser, photos, budget);
    if (scores.length <= allowed) return looser;
  }
  return finder;
}

/** The finder with its scan's last threshold raised until it is within its budget. */
export async function tighten(
  finder: Model,
  photos: readonly LabelledPhoto[],
  budget: Budget,
): Promise<Model> {
  const { scores, bests, allowed } = await trySample(finder, photos, budget);
  if (scores.length <= allowed || bests.length === 0) return finder;
  const wanted = Math.min(scores.sort((a, b) => b - a)[allowed], quantile(bests, MOST_LOST));
  const rises = finder.scan.cascade.stages.map(({ threshold }, i, all) =>
    i === all.length - 1 ? Math.max(0, wanted - threshold) : 0,
  );
  return { ...finder, scan: shiftThresholds(finder.scan, rises) };
}
