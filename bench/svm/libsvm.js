// Runs LIBSVM's programs, and compares their results with ours.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { predict } from "@svmface/smo";
import { libsvmPlaces } from "@svmface/smo/internal";
import { brief } from "../timing.js";

export const run = (program, ...args) =>
  execFileSync(program, args.map(String), { encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });

/**
 * The largest relative difference of a machine's objective from the one in svm-train's `log`, and the share of predictions
 * that equal those in svm-predict's `output`. A regression's are equal within 1% of the labels' range.
 */
export function agreementWith(model, { vectors, labels }, log, output) {
  const objectives = [...log.matchAll(/obj = ([-\d.]+)/g)].map((match) => Number(match[1]));
  const placeOf = libsvmPlaces(model.precedence);
  const differences = model.fits.map(({ objective }, i) => {
    const printed = objectives[placeOf(model.machines[i]).index];
    // LIBSVM prints six decimals.
    return Math.max(0, Math.abs(objective - printed) - 5e-7) / Math.abs(printed);
  });
  const expected = readFileSync(output, "utf8").trim().split("\n").map(Number);
  const slack = model.type.endsWith("svr") ? (Math.max(...labels) - Math.min(...labels)) / 100 : 0;
  const equal = predict(model, vectors).filter((value, i) => Math.abs(value - expected[i]) <= slack);
  return { objective: brief(Math.max(...differences)), predictions: equal.length / expected.length };
}
