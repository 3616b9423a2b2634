import type { Plan } from "./plan.js";
import type { Space } from "./wasm.js";

/** Turns squared distances into kernel values, in place. Kernels of the dot product start from −2 x·z. */
export function finish({ wasm }: Space, { measure, output }: Plan, values: number, count: number): void {
  if (measure.type === "gaussian" || measure.type === "parts")
    wasm.gaussian(output, values, values, count, measure.gamma, false);
  else if (measure.type === "linear") wasm.polynomial(values, count, -0.5, 0, 1);
  else if (measure.type === "polynomial")
    wasm.polynomial(values, count, -0.5 * measure.gamma, measure.offset, measure.degree);
  else if (measure.type === "sigmoid") wasm.sigmoid(values, count, -0.5 * measure.gamma, measure.offset);
}
