export { evaluate } from "./evaluate";
