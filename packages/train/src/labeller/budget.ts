// A scan is trained to pass nearly every window on an object. A labeller needs only a few of those, and takes long over each.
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

/** The candidates that a labeller is allowed: for each 640×480 of a photo, and for each object. */
const ALLOWED = { perPhoto: 130, perObject: 2 };
/** Whatever that allows, no more than this share of the objects lose their best candidate. */
const MOST_LOST = 0.05;
/** The photos that are searched: no more than so many, or so many pixels. */
const SAMPLE = { photos: 40, pixels: 4e7 };

/** The finder with its scan's last threshold raised to its `share` of the allowed candidates. */
export async function fitToBudget(
  finder: Model,
  photos: readonly LabelledPhoto[],
  maxOverlap: number,
  share: number,
): Promise<Model> {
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
  const allowed = Math.round(
    share * ((ALLOWED.perPhoto * pixels) / USUAL_PHOTO_PIXELS + ALLOWED.perObject * objects),
  );
  if (scores.length <= allowed || bests.length === 0) return finder;
  const wanted = Math.min(scores.sort((a, b) => b - a)[allowed], quantile(bests, MOST_LOST));
  const rises = scan.cascade.stages.map(({ threshold }, i, all) =>
    i === all.length - 1 ? Math.max(0, wanted - threshold) : 0,
  );
  return { ...finder, scan: shiftThresholds(scan, rises) };
}
