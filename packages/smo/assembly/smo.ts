// The entry of this package's WebAssembly module.
export { claimRow, findRow, hasRow, rowsHeld } from "./cache";
export {
  beginLinear,
  descend,
  linearBias,
  linearGap,
  linearObjective,
  linearPasses,
  settleLinear,
} from "./linear";
export { solvePair } from "./pair";
export { addRow, gather } from "./passes";
export { begin, guessNext, run, stepsTaken } from "./steps";
export { highestGradient, levelOf, lowestGradient } from "./variables";
