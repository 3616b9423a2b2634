export { readAs, refuseToOverwrite, writeFileSafely } from "./files.js";
export { listImages, readImage } from "./images.js";
