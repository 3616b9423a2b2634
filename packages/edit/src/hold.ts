// In a video, a face stays covered while it cannot be seen. Tracking the detections forward in time covers it after each
// sighting, and tracking them backward covers it before.
import type { Detection } from "@svmface/detector";
import { advance, type Track, update } from "@svmface/detector/internal";
import { type Size, sizeOf } from "@svmface/image";
import type { Face } from "./faces.js";

/** A sure face is held for this many seconds, and at least for this many frames. */
const HOLD = { seconds: 2, frames: 25 };
/** An unseen face may have moved, so its cover grows by this share, within this share of the hold. */
const GROWTH = { share: 0.3, time: 0.2 };
/** The way from where a face was seen to where it was heading is covered in steps of this many sizes. */
const STEP = 0.5;
/** A half hidden face gets too small a box. So a face is believed to shrink by only this share in one hold… */
const SHRINKAGE = 0.3;
/** …and a box that is smaller than it by more than this ratio gets a larger cover. */
const SLACK = 1.1;

interface Past {
  readonly lastSeen: Detection;
  /** The size that the face is believed to have. */
  readonly size: number;
  /** The sum of its scores. A face is sure at 1, and a flicker is soon let go. */
  readonly evidence: number;
}

/** From where a face was seen to where it was heading: it may have stopped, gone on, or done something in between. */
function coversAlong({ estimate }: Track, lastSeen: Detection, scale: number): Face[] {
  const [right, down] = [estimate.x - lastSeen.x, estimate.y - lastSeen.y];
  const steps = Math.round(Math.hypot(right, down) / sizeOf(lastSeen) / STEP);
  const [width, height] = [lastSeen.width * scale, lastSeen.height * scale];
  return Array.from({ length: steps + 1 }, (_, step) => ({
    x: lastSeen.x + (lastSeen.width - width) / 2 + (steps && (right * step) / steps),
    y: lastSeen.y + (lastSeen.height - height) / 2 + (steps && (down * step) / steps),
    ...{ width, height, roll: lastSeen.roll },
  }));
}

/** For each frame in turn, the covers of the faces that earlier frames showed better than this one does. */
function* coast(
  frames: readonly (readonly Detection[])[],
  picture: Size,
  patience: number,
): Generator<Face[]> {
  let [tracks, pasts, lastId] = [[] as Track[], new Map<number, Past>(), 0];
  const rules = { gains: () => true, patience, smoothing: 0.6, nextId: () => ++lastId };
  const pastOf = ({ id, missed, estimate }: Track): Past => {
    const past = pasts.get(id);
    if (past && missed > 0) return past;
    const size = Math.max(sizeOf(estimate), (past?.size ?? 0) * (1 - SHRINKAGE / patience));
    return { lastSeen: estimate, size, evidence: (past?.evidence ?? 0) + estimate.score };
  };
  for (const detections of frames) {
    // A face that stops at the picture's edge is still half in view, so leaving ends no track.
    tracks = update(advance(tracks, picture, Infinity), detections, rules);
    pasts = new Map(tracks.map((track) => [track.id, pastOf(track)]));
    tracks = tracks.filter(({ id, missed }) => missed <= patience * (pasts.get(id) as Past).evidence);
    yield tracks.flatMap((track) => {
      const past = pasts.get(track.id) as Past;
      const growth = 1 + GROWTH.share * Math.min(1, track.missed / patience / GROWTH.time);
      const scale = (growth * past.size) / sizeOf(past.lastSeen);
      return track.missed > 0 || scale > SLACK ? coversAlong(track, past.lastSeen, scale) : [];
    });
  }
}

/** Given the detections in every frame of a video, yields what to cover in each. */
export function* holdCovers(
  frames: readonly (readonly Detection[])[],
  video: Size & { readonly frameRate: number },
): Generator<Face[]> {
  const patience = Math.max(HOLD.frames, Math.round(HOLD.seconds * video.frameRate));
  const after = coast(frames, video, patience);
  // Backward a stretch at a time, each with a run-up, so that the covers of a long video are never all in memory.
  const stretch = 8 * patience;
  for (let first = 0; first < frames.length; first += stretch) {
    const ahead = frames.slice(first, first + stretch + 3 * patience);
    const before = [...coast(ahead.toReversed(), video, patience)].reverse();
    for (const [i, seen] of ahead.slice(0, stretch).entries())
      yield [...seen, ...before[i], ...after.next().value];
  }
}
