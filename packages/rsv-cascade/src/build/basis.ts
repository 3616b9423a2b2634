// The best weights for given vectors z (Definition 4.2) solve Kzz β = b, where b holds each ⟨w, φ(z)⟩. A basis keeps the
// Cholesky factor L of Kzz row by row, so it grows cheaply and each of its prefixes is a basis too.
import { addScaled, dot } from "./algebra.js";
import type { Point } from "./field.js";

/** The space in which the least squares are taken. */
export interface Geometry {
  product(a: Point, b: Point): number;
  /** Added to the diagonal. It keeps nearly equal vectors from taking huge weights of opposite sign. */
  readonly ridge: number;
}

export interface Candidate {
  readonly point: Point;
  /** ⟨w, φ(point)⟩: the SVM's sum at the point, without its bias. */
  readonly projection: number;
}

export interface Member extends Candidate {
  /** Its row of L, up to the diagonal. */
  readonly row: Float64Array;
  /** The length of w along what this vector adds to the span of those before it: its entry in L⁻¹b. */
  readonly coordinate: number;
}

export type Basis = readonly Member[];

// In float64, unlike the fields: an error here is magnified by the condition number of Kzz.
export function gaussian(a: Point, b: Point): number {
  let distance = 0;
  for (let i = 0; i < a.length; i++) {
    const difference = a[i] - b[i];
    distance += difference * difference;
  }
  return Math.exp(-distance);
}

const FEATURE_SPACE: Geometry = { product: gaussian, ridge: 1e-6 };

/** The basis followed by the candidates. */
export function extend(
  basis: Basis,
  candidates: readonly Candidate[],
  { product, ridge } = FEATURE_SPACE,
): Basis {
  const members = [...basis];
  for (const { point, projection } of candidates) {
    const row = new Float64Array(members.length + 1);
    let unexplained = projection;
    members.forEach((member, i) => {
      row[i] = (product(point, member.point) - dot(member.row, row)) / member.row[i];
      unexplained -= row[i] * member.coordinate;
    });
    const diagonal = Math.sqrt(Math.max(product(point, point) - dot(row, row), 0) + ridge);
    row[members.length] = diagonal;
    members.push({ point, projection, row, coordinate: unexplained / diagonal });
  }
  return members;
}

/** The least-squares weights β. */
export function weightsOf(basis: Basis): Float64Array {
  const weights = new Float64Array(basis.length);
  const remaining = Float64Array.from(basis, (member) => member.coordinate);
  for (let i = basis.length - 1; i >= 0; i--) {
    weights[i] = remaining[i] / basis[i].row[i];
    addScaled(remaining, -weights[i], basis[i].row);
  }
  return weights;
}

/** How much of ‖w‖² the members account for. For a whole basis, the rest is its squared distance from w. */
export const capturedBy = (members: Basis): number =>
  members.reduce((sum, { coordinate }) => sum + coordinate * coordinate, 0);
