// A layer's weights follow their momentum made orthogonal (Muon; Jordan et al., 2024), so that rare directions move as far
// as common ones. The gains, the biases and the head follow Adam.
import { type Block, type Layout, normaliseColumns, weightsOf } from "./parameters.js";
import { simd } from "./wasm.js";

const MOMENTUM = 0.9;
const SQUARES_MOMENTUM = 0.99;
/** Adam's step, as a share of the angle that the weights turn by. */
const ADAM_SHARE = 0.25;
/** Each round maps a singular value s to a·s + b·s³ + c·s⁵. Five take most of them near 1. */
const NEWTON_SCHULZ = { rounds: 5, a: 3.4445, b: -4.775, c: 2.0315 };

/** What the optimiser changes and remembers. */
export interface Descent {
  readonly parameters: Float32Array;
  readonly momenta: Float32Array;
  readonly squares: Float32Array;
}

/** Replaces a matrix by about the nearest orthogonal one. */
function orthogonalise(matrix: Float32Array, { depth, outputs }: Block): void {
  const { rounds, a, b, c } = NEWTON_SCHULZ;
  let squaredNorm = 1e-30;
  for (let i = 0; i < matrix.length; i++) squaredNorm += matrix[i] * matrix[i];
  const shrink = 1 / Math.sqrt(squaredNorm);
  for (let i = 0; i < matrix.length; i++) matrix[i] *= shrink;

  simd.borrow((workspace) => {
    const rowBytes = 4 * outputs;
    const product = (left: number, transposed: boolean, right: number, rows: number, inner: number) => {
      const address = workspace.zeros(rows * rowBytes);
      const [rowStride, innerStride] = transposed ? [4, rowBytes] : [rowBytes, 4];
      workspace.wasm.multiplyAdd(
        address,
        rowBytes,
        left,
        rowStride,
        innerStride,
        right,
        rowBytes,
        rows,
        outputs,
        inner,
      );
      return address;
    };
    let x = workspace.put(matrix);
    for (let round = 0; round < rounds; round++) {
      const gram = product(x, true, x, outputs, depth);
      const factor = product(gram, false, gram, outputs, outputs);
      const [first, second] = [gram, factor].map((address) =>
        workspace.view(Float32Array, address, outputs * outputs),
      );
      for (let i = 0; i < second.length; i++) second[i] = b * first[i] + c * second[i];
      for (let i = 0; i < second.length; i += outputs + 1) second[i] += a;
      x = product(x, false, factor, depth, outputs);
    }
    matrix.set(workspace.view(Float32Array, x, matrix.length));
  });
}

/** Takes step number `step`, in which each output's weights turn by about `rate` radians. It overwrites the gradient. */
export function descend(
  layout: Layout,
  { parameters, momenta, squares }: Descent,
  gradient: Float32Array,
  step: number,
  rate: number,
): void {
  for (let i = 0; i < momenta.length; i++) momenta[i] = MOMENTUM * momenta[i] + gradient[i];

  const adamRate = ADAM_SHARE * rate * (1 - MOMENTUM) * Math.sqrt(1 - SQUARES_MOMENTUM ** (step + 1));
  function adam(from: number, to: number): void {
    for (let i = from; i < to; i++) {
      squares[i] += (1 - SQUARES_MOMENTUM) * (gradient[i] * gradient[i] - squares[i]);
      parameters[i] -= (adamRate * momenta[i]) / (Math.sqrt(squares[i]) + 1e-8);
    }
  }

  for (const layer of layout.layers) {
    const [weights, ahead, momentum] = [parameters, gradient, momenta].map((values) =>
      weightsOf(values, layer),
    );
    for (let i = 0; i < ahead.length; i++) ahead[i] += MOMENTUM * momentum[i];
    orthogonalise(ahead, layer);
    for (let i = 0; i < weights.length; i++) weights[i] -= rate * ahead[i];
    normaliseColumns(weights, layer.outputs);
    adam(layer.biases, layer.gains + layer.outputs);
  }
  adam(layout.head.weights, layout.length);
}
