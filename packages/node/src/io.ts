// Reading and writing files, for commands that must start without loading the detector. Like internal.ts, it promises nothing.
export { fileError, readAs, statOf } from "./files.js";
export { checkOutputs } from "./outputs.js";
export { signText } from "./signature.js";
export { writeFileSafely } from "./write-file.js";
