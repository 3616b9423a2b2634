export { type BestCropOptions, bestCrop } from "./best-crop.js";
export { type CoverOptions, type CoverStyle, coverFaces } from "./cover.js";
export { type CropOptions, cropFace } from "./crop.js";
export type { EditedImage, Face } from "./faces.js";
export { createRedactor, type Redaction, type RedactOptions, type Redactor } from "./redactor.js";
