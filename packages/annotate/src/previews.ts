// The browser gets the pixels that training will see, whatever the file's format and orientation.
import { createHash } from "node:crypto";
import { createDetector, type DetectOptions, type Model } from "@svmface/detector";
import { readImage } from "@svmface/node";
import { type EditedBox, encodeImage, readAs } from "@svmface/node/internal";

/** Enough for the picture on show and its neighbours. */
const KEPT_PREVIEWS = 4;

/** A hash of a file's content. Tools that turn a photo may keep both its size and its time. */
export const stampOf = (path: string): Promise<string> =>
  readAs(path, (bytes) => createHash("sha1").update(bytes).digest("hex"));

/** Returns a function that gives a picture's JPEG, the models' suggestions on it, and its stamp. */
export function createPreviews(models: readonly Model[], options: DetectOptions) {
  const detector = models.length > 0 ? createDetector(models) : undefined;
  const kept = new Map<string, ReturnType<typeof make>>();

  async function make(path: string, stamp: string) {
    const image = await readImage(path);
    const found = detector?.detect(image, options) ?? [];
    const suggestions = found.map(
      ({ x, y, width, height, label }): EditedBox => ({ x, y, width, height, label }),
    );
    return { stamp, suggestions, jpeg: await encodeImage("preview.jpg", image, []) };
  }

  return async (path: string) => {
    const stamp = await stampOf(path);
    const key = stamp + path;
    const preview = kept.get(key) ?? make(path, stamp);
    kept.delete(key);
    kept.set(key, preview);
    for (const oldest of [...kept.keys()].slice(0, -KEPT_PREVIEWS)) kept.delete(oldest);
    return preview;
  };
}
