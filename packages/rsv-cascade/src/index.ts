export * from "./cascade.js";
