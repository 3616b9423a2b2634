// Copies the images in a folder with their faces blurred, and without their metadata.
// Usage: npm run example blur-faces -- [FOLDER [OUTPUT FOLDER]]
import { basename, join } from "node:path";
import { type Detection, detectFaces } from "@svmface/face";
import type { PixelImage } from "@svmface/image";
import { checkOutputs, listImages, readImage, writeImage } from "@svmface/node";
import { canWriteImage } from "@svmface/node/internal";
import sharp from "sharp";

/** A missed face is worse than a blurred doorknob, so this looks harder than the defaults do. */
const SEARCH = { threshold: 0.3, minSize: 24, maxRoll: 70 };
/** The share of a box that is added on each side, for the hair and the ears. */
const MARGIN = 0.25;

/** Blurs the face in place. */
async function blur({ data, width, height }: PixelImage, face: Detection): Promise<void> {
  const span = (start: number, length: number, limit: number) => [
    Math.max(0, Math.floor(start - MARGIN * length)),
    Math.min(limit, Math.ceil(start + (1 + MARGIN) * length)),
  ];
  const [[left, right], [top, bottom]] = [span(face.x, face.width, width), span(face.y, face.height, height)];
  const region = { left, top, width: right - left, height: bottom - top };
  // Shrinking to a few pixels leaves nothing that sharpening could bring back.
  const few = await sharp(data, { raw: { width, height, channels: 3 } })
    .extract(region)
    .resize(5, 5, { fit: "fill" })
    .png()
    .toBuffer();
  const patch = await sharp(few).resize(region.width, region.height, { fit: "fill" }).raw().toBuffer();
  const stride = 3 * region.width;
  for (let row = 0; row < region.height; row++)
    data.set(patch.subarray(row * stride, (row + 1) * stride), 3 * ((top + row) * width + left));
}

const [folder = "examples/demo", out = "out/blurred"] = process.argv.slice(2);
const files = await listImages(folder);
const outputs = files.map((file) => join(out, basename(file) + (canWriteImage(file) ? "" : ".png")));
await checkOutputs(outputs, { kind: "drawing", inputs: files });

for (const [i, file] of files.entries()) {
  const image = await readImage(file);
  const faces = detectFaces(image, SEARCH);
  for (const face of faces) await blur(image, face);
  await writeImage(outputs[i], image);
  console.log(`${outputs[i]}: ${faces.length} blurred`);
}
