// The hinges, while they are tuned. A row of sums holds the stages, the read-outs, and then the hinges; the last stage
// and the read-outs lie side by side there, in the order of a hinge's gains.
import type { Workspace } from "@svmface/simd";
import type { Hinge } from "../cascade.js";
import type { Exports } from "../module.js";
import { createParameters } from "./parameters.js";

/** `units` are those that the stages and read-outs are tuned in, and `first` is the last stage's place among them. */
export function createHinges(
  workspace: Workspace<Exports>,
  hinges: readonly Hinge[],
  units: readonly number[],
  first: number,
) {
  const count = units.length - first;
  const size = hinges.length * count;
  const parameters = createParameters(workspace, size);
  const floats = (address: number) => workspace.view(Float32Array, address, size);
  floats(parameters.values).set(
    hinges.flatMap(({ gains }) => [...gains].map((gain, i) => gain / units[first + i])),
  );

  return {
    parameters,
    gainsOf: (hinge: number) =>
      floats(parameters.values)
        .slice(hinge * count, (hinge + 1) * count)
        .map((gain, i) => gain * units[first + i]),

    /** Adds the open hinges to the sums. */
    forward(sums: Float32Array, width: number) {
      const gains = floats(parameters.values);
      for (let at = first; at < sums.length; at += width) {
        for (let hinge = 0; hinge < hinges.length; hinge++) {
          const opening = sums[at + count + hinge];
          for (let i = 0; opening > 0 && i < count; i++) sums[at + i] += opening * gains[hinge * count + i];
        }
      }
    },

    /** Finds the slopes against the gains, and against the hinges' own sums. */
    backward(sums: Float32Array, slopes: Float32Array, width: number) {
      const [gains, gainSlopes] = [floats(parameters.values), floats(parameters.slopes)];
      for (let at = first; at < sums.length; at += width) {
        for (let hinge = 0; hinge < hinges.length; hinge++) {
          const opening = sums[at + count + hinge];
          let slope = 0;
          for (let i = 0; opening > 0 && i < count; i++) {
            slope += slopes[at + i] * gains[hinge * count + i];
            gainSlopes[hinge * count + i] += slopes[at + i] * opening;
          }
          slopes[at + count + hinge] = slope;
        }
      }
    },
  };
}
