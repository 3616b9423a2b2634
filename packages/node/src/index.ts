export { type BatchOptions, detectFiles, type FileResult } from "./batch.js";
export { checkpointsIn } from "./checkpoints.js";
export { type Mark, writeImage } from "./draw.js";
export { type ImageSource, type ReadImageOptions, readImage } from "./images.js";
export { type LabelOptions, readBackgrounds, readLabels } from "./labels/read.js";
export { type ListOptions, listImages } from "./list-images.js";
export { readModel, writeModel } from "./models.js";
export { checkOutputs, type OutputKind, type OutputOptions } from "./outputs.js";
export {
  type RedactedFile,
  type RedactFilesOptions,
  type RedactResult,
  redactFiles,
} from "./redact/files.js";
export { type ReportInput, renderReport } from "./report/evaluation.js";
export { renderRedactionReport } from "./report/redaction.js";
export type { VideoOptions } from "./video/decode.js";
export type { WriteVideoOptions } from "./video/encode.js";
export type { ColourTags } from "./video/probe.js";
export { openVideo, type Video, type VideoFrame } from "./video/read.js";
export { type MarkedFrame, writeVideo } from "./video/write.js";
export type { ClosableExecutor } from "./workers/jobs.js";
export { connectQueue, type QueueOptions } from "./workers/queue.js";
export { type ServeOptions, serveQueue } from "./workers/serve.js";
export { createThreads, type ThreadOptions } from "./workers/threads.js";
export { writeFileSafely } from "./write-file.js";
