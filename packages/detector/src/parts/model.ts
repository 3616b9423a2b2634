import type { Cascade } from "@svmface/rsv-cascade/internal";
import type { Model, Pass } from "../model.js";
import { mirrorCascade } from "./mirror.js";

/** One kind of part. Its cascade reads the scan's window, and its read-outs give the pose of the whole object. */
export interface Part {
  readonly name: string;
  /** The name of its mirror image, if the object has one. The mirrored cascade finds that. */
  readonly twin?: string;
  readonly cascade: Cascade;
}

/** When hits on parts make an object. */
export interface Voting {
  /** The number of different parts that must agree. */
  readonly minVotes: number;
  /** Parts agree if the centres that they point to are within this many object sizes of their mean… */
  readonly maxShift: number;
  /** …and their sizes are within this ratio of it. */
  readonly maxRatio: number;
}

/**
 * A detector that finds an object by its parts (thesis §7.3): immutable plain data. `scan` is the first stages of every
 * part's cascade, with vectors that they all share. Its `objectSize` is that of the whole object.
 */
export interface PartModel extends Pick<Model, "label" | "aspect" | "scan" | "calibration" | "defaults"> {
  readonly parts: readonly Part[];
  readonly voting: Voting;
}

export interface PartPass extends Pass {
  readonly name: string;
}

/** A pass for each part and each twin. */
export function partPassesOf({ scan: { features, objectSize }, parts }: PartModel): PartPass[] {
  return parts.flatMap(({ name, twin, cascade }) => [
    { name, features, objectSize, cascade },
    ...(twin === undefined
      ? []
      : [{ name: twin, features, objectSize, cascade: mirrorCascade(cascade, features) }]),
  ]);
}
