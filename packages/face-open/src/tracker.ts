import { createTracker, type Tracker, type TrackOptions } from "@svmface/detector";
import { faceModel } from "./index.js";

export type { TrackedDetection, Tracker, TrackOptions } from "@svmface/detector";

/**
 * A tracker for the faces of one video: call its `track` with each frame in turn.
 * @throws RangeError naming the first option that is out of range.
 */
export const createFaceTracker = (options?: TrackOptions): Tracker => createTracker(faceModel(), options);
