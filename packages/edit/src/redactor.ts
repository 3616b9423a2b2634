import { checkOptions } from "@svmface/checks";
import type { DetectOptions, Model, PartModel } from "@svmface/detector";
import { DETECT_OPTIONS } from "@svmface/detector/internal";
import type { Image } from "@svmface/image";
import { COVER_OPTIONS, type CoverOptions, checkCoverOptions, coverFaces } from "./cover.js";
import type { EditedImage } from "./faces.js";
import { createSearch, type Findings } from "./search.js";

/** Left alone, the search options are set for missing nothing: low scores, small sizes and any turn. */
export interface RedactOptions extends DetectOptions, CoverOptions {}

export interface Redaction extends Findings {
  readonly image: EditedImage;
}

export interface Redactor {
  /**
   * A copy of an image with its faces hidden, and the places that were found. Some faces are missed.
   * @throws TypeError or RangeError, naming what is wrong with the image.
   */
  redact(image: Image): Redaction;
}

/**
 * Finds and hides the faces, or other objects, of one or more models.
 * @throws TypeError or RangeError, saying what is wrong with a model or an option.
 * @example
 * const { image, doubtful } = createRedactor(faceModel(), { style: "fill" }).redact(photo);
 */
export function createRedactor(
  model: Model | PartModel | readonly (Model | PartModel)[],
  options: RedactOptions = {},
): Redactor {
  checkOptions(options, [...DETECT_OPTIONS, ...COVER_OPTIONS]);
  checkCoverOptions(options);
  const { style, margin, ...detectOptions } = options;
  const search = createSearch(model, detectOptions);
  return {
    redact(image) {
      const findings = search(image);
      return { image: coverFaces(image, findings.covered, { style, margin }), ...findings };
    },
  };
}
