// The parts of a redaction that run on an executor.
import type { Detection } from "@svmface/detector";
import type { AnyModel } from "@svmface/detector/internal";
import type { RedactOptions } from "@svmface/edit";
import { coverInPlace, createSearch, type Findings, type Search } from "@svmface/edit/internal";
import type { PixelImage, Size } from "@svmface/image";
import type { Job } from "@svmface/kernel";
import { hasSeveralPictures } from "../decoders.js";
import { encodeAs, toSharp } from "../encode-image.js";
import { fileError } from "../files.js";
import { decodeImage } from "../images.js";
import { oncePerBatch } from "../workers/per-batch.js";

/** What all the jobs of one call share. */
export interface Batch {
  readonly id: string;
  readonly models: readonly AnyModel[];
  readonly options: RedactOptions;
}

const perBatch = /* @__PURE__ */ oncePerBatch<Search>();

/** @throws TypeError or RangeError, saying what is wrong with a model or an option. */
export const searchFor = ({ id, models, options: { style, margin, ...detectOptions } }: Batch): Search =>
  perBatch(id, () => createSearch(models, detectOptions));

async function decodeStill(bytes: Uint8Array): Promise<PixelImage> {
  const image = await decodeImage(bytes, { keepAlpha: true });
  if (await hasSeveralPictures(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)))
    throw new Error(
      "it has several frames or pages, which must be redacted as a video or as separate pictures",
    );
  return image;
}

export const redactPictureJob: Job<
  { readonly batch: Batch; readonly file: string; readonly bytes: Uint8Array; readonly output: string },
  Size & Findings & { readonly copy: Uint8Array }
> = {
  module: "@svmface/node/internal",
  name: "redactPictureJob",
  async run({ batch, file, bytes, output }) {
    const image = await decodeStill(bytes).catch((cause) => {
      throw fileError("read", file, cause);
    });
    const findings = searchFor(batch)(image);
    coverInPlace(image, findings.covered, batch.options);
    const copy = await encodeAs("redacted copy", output, await toSharp(image));
    return { width: image.width, height: image.height, ...findings, copy };
  },
};

/** A whole video's detections are kept, so they leave their landmarks behind. */
const bare = (detection: Detection): Detection => ({ ...detection, landmarks: [] });

export const searchFrameJob: Job<
  { readonly batch: Batch; readonly image: PixelImage; readonly frame: number },
  Findings
> = {
  module: "@svmface/node/internal",
  name: "searchFrameJob",
  run({ batch, image, frame }) {
    const { covered, doubtful } = searchFor(batch)(image, frame);
    return { covered: covered.map(bare), doubtful: doubtful.map(bare) };
  },
};
