import type { Size } from "@svmface/image/internal";
import type { Detection } from "../detector.js";
import { correct, gapBetween, type Motion, predict, startMotion } from "./motion.js";

/** An object that is being followed. */
export interface Track extends Motion {
  readonly id: number;
  /** The number of frames in a row in which it was not seen. */
  readonly missed: number;
  /** The place that it is looked for around. That stays put while it can, as a scan's error changes when its grid moves. */
  readonly anchor: Detection;
}

export interface TrackRules {
  /** Whether a detection is sure enough to start a track. */
  gains(detection: Detection): boolean;
  readonly patience: number;
  readonly smoothing: number;
  nextId(): number;
}

/** A detection can continue a track that expected it within this many sizes, and within this ratio of size. */
const REACH = { shift: 0.8, growth: Math.log(1.6) };
/** In the choice between pairs, each frame that a track was missed for counts as this many sizes, up to ten. */
const DOUBT = 0.02;

/** The anchor moves once the object is this far from it. */
const SLACK = { shift: 0.15, growth: 0.1 };

function moveOn(track: Track): Track {
  const motion = predict(track);
  const { shift, growth } = gapBetween(track.anchor, motion.estimate);
  return {
    ...track,
    ...motion,
    anchor: shift < SLACK.shift && growth < SLACK.growth ? track.anchor : motion.estimate,
  };
}

/** The tracks one frame later, without those that have left the picture unseen: whose centre is `beyond` of their sides outside it. */
export function advance(tracks: readonly Track[], { width, height }: Size, beyond = 0): Track[] {
  const within = (start: number, length: number, limit: number) =>
    Math.abs(start + (length - limit) / 2) < limit / 2 + beyond * length;
  const inside = ({ estimate: box }: Track) =>
    within(box.x, box.width, width) && within(box.y, box.height, height);
  return tracks.map(moveOn).filter((track) => !track.missed || inside(track));
}

/** Gives each track at most one detection, nearest pairs first. */
export function match(tracks: readonly Track[], detections: readonly Detection[]): Map<Track, Detection> {
  const pairs = tracks.flatMap((track) =>
    detections.flatMap((detection) => {
      const { shift, growth } = gapBetween(track.estimate, detection);
      const near = detection.label === track.estimate.label && shift < REACH.shift && growth < REACH.growth;
      return near ? [{ track, detection, cost: shift + growth + DOUBT * Math.min(10, track.missed) }] : [];
    }),
  );
  const matches = new Map<Track, Detection>();
  const taken = new Set<Detection>();
  for (const { track, detection } of pairs.sort((a, b) => a.cost - b.cost)) {
    if (matches.has(track) || taken.has(detection)) continue;
    matches.set(track, detection);
    taken.add(detection);
  }
  return matches;
}

/** The tracks once a frame's detections are known: corrected, waiting, given up or new. */
export function update(
  tracks: readonly Track[],
  detections: readonly Detection[],
  rules: TrackRules,
): Track[] {
  const matches = match(tracks, detections);
  const taken = new Set(matches.values());
  const old = tracks.map((track): Track => {
    const seen = matches.get(track);
    if (!seen) return { ...track, missed: track.missed + 1 };
    return { ...track, missed: 0, ...correct(track, seen, track.missed + 1, rules.smoothing) };
  });
  const fresh = detections
    .filter((detection) => !taken.has(detection) && rules.gains(detection))
    .map((seen): Track => ({ id: rules.nextId(), missed: 0, anchor: seen, ...startMotion(seen) }));
  return [...old.filter(({ missed }) => missed <= rules.patience), ...fresh];
}
