import { type Box, iou, sharedArea } from "@svmface/image/internal";

/** What is known of a photo. If it is `partial`, it may hold objects that have no box. */
interface Labels {
  readonly objects: readonly Box[];
  readonly ignored: readonly Box[];
  readonly partial?: boolean;
}

/** Whether a box surely shows no object. It may overlap one by an IoU below `maxOverlap`. */
export function isBackground(box: Box, { objects, ignored, partial }: Labels, maxOverlap: number): boolean {
  const covers = (other: Box, share: number) => sharedArea(other, box) >= share * box.width * box.height;
  const overlaps = (other: Box) => iou(other, box) >= maxOverlap;
  if (objects.some(overlaps) || ignored.some((other) => covers(other, 0.3) || overlaps(other))) return false;
  // Where objects may lack boxes, only a window that is mostly on a labelled one is known to hold no other.
  return !partial || objects.some((other) => covers(other, 0.6));
}
