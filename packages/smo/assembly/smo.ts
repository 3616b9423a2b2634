// The entry of this package's WebAssembly module.
export { claimRow, findRow, hasRow, rowsHeld } from "./cache";
export { leap, listFree } from "./leap";
export { activeCount, beginDescent, descend } from "./linear/descent";
export {
  balance,
  beginLinear,
  sumRows,
  survey,
  surveyedGap,
  surveyedLevel,
  surveyedObjective,
  surveyedSlope,
} from "./linear/examples";
export {
  addCurvature,
  beginRound,
  changeAlong,
  curvatureAlong,
  setDirection,
  takeStep,
} from "./linear/newton";
export { collectPair, pairBounded, pairObjective, solvePair } from "./pair";
export { addRow, gather } from "./passes";
export { begin, guessNext, run, stepsTaken } from "./steps";
export { highestGradient, levelOf, lowestGradient } from "./variables";
