// Reading and writing files, for commands that must start without loading the detector. Like internal.ts, it promises nothing.
export { readAs } from "./files.js";
export { checkOutputs } from "./outputs.js";
export { writeFileSafely } from "./write-file.js";
