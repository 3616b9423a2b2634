// What svmface's other packages share. Any of it may change in any release.
export { detectJob } from "./batch.js";
export { canWriteImage, encodeImage } from "./draw.js";
export { fileError, isFolder, readAs } from "./files.js";
export { type EditedBox, editLabels, type LabelEditor, type PictureLabels } from "./labels/edit.js";
export { isImage, listWhere } from "./list-images.js";
export { decodeText } from "./text.js";
export { canWriteVideo } from "./video/encoding.js";
export { isVideo } from "./video/read.js";
