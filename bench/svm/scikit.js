import { fileURLToPath } from "node:url";
import { run } from "./libsvm.js";

const SCRIPT = fileURLToPath(new URL("scikit.py", import.meta.url));

/** PYTHON names an interpreter with scikit-learn and its Intel extension. SCIKIT=intel leaves out the plain one, which is slow. */
export const KINDS = process.env.PYTHON ? (process.env.SCIKIT ?? "plain intel").split(" ") : [];

/** The seconds that scikit.py prints. */
export function scikit(kind, trainPath, testPath, { type, ...options }) {
  const estimator = type === "nu-svr" ? "NuSVR" : "SVC";
  return run(process.env.PYTHON, SCRIPT, kind, trainPath, testPath, estimator, JSON.stringify(options))
    .split(" ")
    .map(Number);
}
