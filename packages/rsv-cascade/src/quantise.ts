import type { Cascade } from "./cascade.js";

/** Rounds a cascade's vectors to multiples of `step`. Coarser steps compress better; set the thresholds afterwards. */
export function quantiseCascade(cascade: Cascade, step = 1): Cascade {
  if (!(step > 0)) throw new RangeError(`step must be above 0, but is ${step}.`);
  const banks = cascade.banks.map((bank) => ({
    ...bank,
    vectors: bank.vectors.map((value) => Math.round(value / step) * step + 0),
  }));
  return { ...cascade, banks };
}
