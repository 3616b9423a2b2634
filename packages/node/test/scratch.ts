import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import sharp from "sharp";
import { afterAll } from "vitest";

export const ASTRONAUT = fileURLToPath(new URL("../../../examples/demo/astronaut.jpg", import.meta.url));

const root = realpathSync(mkdtempSync(join(tmpdir(), "svmface-")));
afterAll(() => rmSync(root, { recursive: true }));

/** A new folder that holds the given files. */
export function folderOf(files = {}) {
  const folder = mkdtempSync(join(root, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const blank = (width, height, background = "black") =>
  sharp({ create: { width, height, channels: 3, background } });

/** For each EXIF orientation, what turns a displayed picture into the stored one. */
const UNDO = [
  (image) => image,
  (image) => image.flop(),
  (image) => image.rotate(180),
  (image) => image.flip(),
  (image) => image.flop().rotate(270),
  (image) => image.rotate(270),
  (image) => image.flop().rotate(90),
  (image) => image.rotate(90),
];

export const ORIENTATIONS = [1, 2, 3, 4, 5, 6, 7, 8];

/** The picture as a camera would store it under an orientation, with or without the tag that says so. */
export function storedAs(displayed, orientation, tagged = true) {
  const stored = UNDO[orientation - 1](sharp(displayed));
  return (tagged ? stored.withMetadata({ orientation }) : stored).png().toBuffer();
}
