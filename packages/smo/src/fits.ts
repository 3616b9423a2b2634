// The fits of many machines, in a few flat arrays.
import { type PackedSums, sumAt, type WeightedSum } from "@svmface/kernel/internal";
import type { Report } from "./solve.js";

/** A decision function over rows of the training data, and how its training ended. */
export interface Fit extends WeightedSum, Report {
  /** How many support vectors have the largest weight that they may. */
  readonly bounded: number;
  /** Of a ν-SVC: the `C` at which a C-SVC has the same solution. */
  readonly C?: number;
  /** Of a ν-SVR: the `epsilon` at which an ε-SVR has the same solution. */
  readonly epsilon?: number;
  /** Of the linear solver: its weight vector, where that is more exact than the sum of the weighted rows. */
  readonly normal?: Float64Array;
}

export type FitReport = Omit<Fit, keyof WeightedSum>;

export interface PackedFits extends PackedSums {
  /** For each fit: objective, iterations, gap, converged, bounded, C and epsilon. NaN stands for none. */
  readonly reports: Float64Array;
  /** By index, for the few fits that have one. */
  readonly normals?: Readonly<Record<number, Float64Array>>;
}

export const REPORT_LENGTH = 7;

export function reportAt({ reports }: PackedFits, index: number): FitReport {
  const at = index * REPORT_LENGTH;
  const report = {
    objective: reports[at],
    iterations: reports[at + 1],
    gap: reports[at + 2],
    converged: reports[at + 3] === 1,
    bounded: reports[at + 4],
  };
  if (!Number.isNaN(reports[at + 5])) return { ...report, C: reports[at + 5] };
  return Number.isNaN(reports[at + 6]) ? report : { ...report, epsilon: reports[at + 6] };
}

export const fitAt = (fits: PackedFits, index: number): Fit => ({
  ...sumAt(fits, index),
  ...reportAt(fits, index),
  ...(fits.normals?.[index] && { normal: fits.normals[index] }),
});

/** The report of the first fit that did not converge, if any. */
export function firstFailure(fits: PackedFits): FitReport | undefined {
  for (let i = 0; i < fits.biases.length; i++)
    if (fits.reports[i * REPORT_LENGTH + 3] !== 1) return reportAt(fits, i);
  return undefined;
}

/** Collects copies of a known number of fits. */
export class FitList {
  private readonly starts: Int32Array;
  private readonly biases: Float64Array;
  private readonly reports: Float64Array;
  private support = new Int32Array(64);
  private weights = new Float64Array(64);
  private normals: Record<number, Float64Array> | undefined;
  private terms = 0;
  private count = 0;

  constructor(fits: number) {
    this.starts = new Int32Array(fits + 1);
    this.biases = new Float64Array(fits);
    this.reports = new Float64Array(fits * REPORT_LENGTH);
  }

  private grow(needed: number): void {
    const { support, weights } = this;
    this.support = new Int32Array(2 * needed);
    this.weights = new Float64Array(2 * needed);
    this.support.set(support);
    this.weights.set(weights);
  }

  private addTerms({ support, weights }: Pick<WeightedSum, "support" | "weights">): void {
    if (this.terms + support.length > this.support.length) this.grow(this.terms + support.length);
    this.support.set(support, this.terms);
    this.weights.set(weights, this.terms);
    this.terms += support.length;
  }

  add(fit: Fit): void {
    const { reports } = this;
    const at = this.count * REPORT_LENGTH;
    reports[at] = fit.objective;
    reports[at + 1] = fit.iterations;
    reports[at + 2] = fit.gap;
    reports[at + 3] = Number(fit.converged);
    reports[at + 4] = fit.bounded;
    reports[at + 5] = fit.C ?? Number.NaN;
    reports[at + 6] = fit.epsilon ?? Number.NaN;
    if (fit.normal) this.normals = { ...this.normals, [this.count]: fit.normal };
    this.addTerms(fit);
    this.biases[this.count] = fit.bias;
    this.starts[++this.count] = this.terms;
  }

  addAll(fits: PackedFits): void {
    for (const [index, normal] of Object.entries(fits.normals ?? {}))
      this.normals = { ...this.normals, [this.count + Number(index)]: normal };
    this.biases.set(fits.biases, this.count);
    this.reports.set(fits.reports, this.count * REPORT_LENGTH);
    for (let i = 1; i < fits.starts.length; i++) this.starts[++this.count] = this.terms + fits.starts[i];
    this.addTerms(fits);
  }

  finish(): PackedFits {
    const { starts, biases, reports, terms } = this;
    return {
      starts,
      support: this.support.slice(0, terms),
      weights: this.weights.slice(0, terms),
      biases,
      reports,
      ...(this.normals && { normals: this.normals }),
    };
  }
}

export function packFits(fits: readonly Fit[]): PackedFits {
  const list = new FitList(fits.length);
  for (const fit of fits) list.add(fit);
  return list.finish();
}
