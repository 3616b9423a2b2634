export type { Report, SolverSettings } from "./solve.js";
export { createSolver, type SolverOptions } from "./solver.js";
export { useWasm } from "./wasm.js";
