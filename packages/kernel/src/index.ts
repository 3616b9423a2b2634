export * from "./matrix.js";
export * from "./random.js";
export * from "./task.js";
export type * from "./types.js";
