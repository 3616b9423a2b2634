export type { AnnotateOptions } from "./album.js";
export { type Annotator, serveAnnotator } from "./server.js";
