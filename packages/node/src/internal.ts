// What svmface's other packages share. Any of it may change in any release.
export { detectJob } from "./batch.js";
export { encodeImage } from "./draw.js";
export { canWriteImage, encodeAs, toSharp } from "./encode-image.js";
export { fileError, isFolder, readAs } from "./files.js";
export { type EditedBox, editLabels, type LabelEditor, type PictureLabels } from "./labels/edit.js";
export { isImage, listWhere } from "./list-images.js";
export { readAnyModel } from "./models.js";
export { redactPictureJob, searchFrameJob } from "./redact/jobs.js";
export { decodeText } from "./text.js";
export { canWriteVideo } from "./video/containers.js";
export { isVideo, splitAtVideos } from "./video/names.js";
