// Objectives and predictions beside LIBSVM's, for every formulation and definite kernel. It fails if any disagree.
import { pickVectors } from "@svmface/kernel/internal";
import { trainSvm } from "@svmface/smo";
import { chosen } from "../timing.js";
import { load, save, scratch } from "./datasets.js";
import { agreementWith, run } from "./libsvm.js";

const TYPES = ["c-svc", "nu-svc", "one-class", "epsilon-svr", "nu-svr"];
const KERNELS = ["linear", "polynomial", "gaussian"];
/** Both stop here, so that what remains is not just where each happened to stop. */
const TOLERANCE = 1e-5;
/**
 * A linear ν-SVC divides by its margin. On svmguide2 that is tiny. On twenty it vanishes at ν = 0.4; and where ν makes a whole
 * number of examples, as 0.7 does, a class may have no free support vector, so that the margin is not unique.
 */
const THIN_MARGINS = { svmguide2: { nu: 0.35, tolerance: 1e-8 }, twenty: { nu: 0.713 } };

const every = (gamma, kernels = KERNELS) =>
  TYPES.flatMap((type) => kernels.map((kernel) => ({ type, kernel, gamma })));
const gaussian = (C, gamma) => ({ type: "c-svc", kernel: "gaussian", C, gamma });

const JOBS = {
  heart_scale: [...every(1 / 13), gaussian(1e5, 1 / 13)],
  a1a: [...every(1 / 14), gaussian(1e5, 1 / 14)],
  // On these two, which are not scaled, LIBSVM does not converge with the other kernels.
  svmguide1: [...every(1e-4, ["gaussian"]), gaussian(1, 1 / 4), gaussian(1e5, 1e-2)],
  cbcl: [...every(1e-6, ["gaussian"]), gaussian(1e5, 1e-6)],
  svmguide2: every(50),
  twenty: every(1 / 16).filter(({ type }) => type.endsWith("svc")),
};

/** Test rows are never training rows, which may lie on a boundary exactly. */
async function split(name) {
  if (name === "a1a") return [await load(name), await load("a9a.t")];
  if (!["heart_scale", "svmguide2"].includes(name)) return [await load(name), await load(`${name}.t`)];
  const { vectors, labels } = await load(name);
  return [false, true].map((heldOut) => {
    const rows = [...labels.keys()].filter((row) => (row % 3 === 0) === heldOut);
    return save(`${name}-${heldOut}`, {
      vectors: pickVectors(vectors, rows),
      labels: rows.map((row) => labels[row]),
    });
  });
}

for (const name of chosen(Object.keys(JOBS))) {
  const [train, test] = await split(name);
  for (const { type, kernel, gamma, C = 1 } of JOBS[name]) {
    const thin = type === "nu-svc" && kernel === "linear" && THIN_MARGINS[name];
    const { nu = name === "a1a" || kernel === "linear" ? 0.4 : 0.2, tolerance = TOLERANCE } = thin || {};
    const flags = ["-s", TYPES.indexOf(type), "-t", KERNELS.indexOf(kernel), "-g", gamma, "-c", C, "-n", nu];
    const log = run("svm-train", ...flags, "-e", tolerance, "-m", 512, train.path, scratch("model"));
    run("svm-predict", test.path, scratch("model"), scratch("output"));
    const model = await trainSvm(train, { type, kernel, gamma, C, nu, tolerance });
    const { objective, predictions } = agreementWith(model, test, log, scratch("output"));
    const agrees = objective <= 1e-4 && predictions >= 0.999;
    console.log(agrees ? "ok  " : "FAIL", name, type, kernel, { C, objective, predictions });
    if (!agrees) process.exitCode = 1;
  }
}
