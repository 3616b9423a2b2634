export { checkpointsIn } from "./checkpoints.js";
export { canWriteImage, writeImage } from "./draw.js";
export { readAs, refuseToOverwrite, writeFileSafely } from "./files.js";
export { listImages, readImage } from "./images.js";
export { readLabels } from "./labels/coco.js";
export { readModel } from "./models.js";
