import { demandPositive } from "@svmface/checks";
import type { Cascade } from "./cascade.js";
import { checkCascade } from "./check.js";

/** Rounds a cascade's vectors to multiples of `step`. Coarser steps compress better; set the thresholds afterwards. */
export function quantiseCascade(cascade: Cascade, step = 1): Cascade {
  checkCascade(cascade);
  demandPositive("step", step);
  const banks = cascade.banks.map((bank) => ({
    ...bank,
    vectors: bank.vectors.map((value) => Math.round(value / step) * step + 0),
  }));
  return { ...cascade, banks };
}
