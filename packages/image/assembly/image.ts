export { blur } from "./blur";
export * from "./features";
