import type { Bank, Cascade, Shape } from "@svmface/rsv-cascade/internal";
import { POSE_READOUTS } from "../pose.js";

function mirrorBank({ region, vectors, ...bank }: Bank, { columns, channels }: Shape): Bank {
  const run = region.columns * channels;
  const mirrored = vectors.map((_, i) => {
    const column = region.columns - 1 - Math.floor((i % run) / channels);
    // Gradient directions go clockwise from east, so direction d becomes 4 − d. Pixels have a single channel.
    const channel = (12 - (i % channels)) % channels;
    return vectors[i - (i % run) + column * channels + channel];
  });
  return { ...bank, region: { ...region, x: columns - region.x - region.columns }, vectors: mirrored };
}

const signOf = (readout: number) => (["right", "roll"].includes(POSE_READOUTS[readout]) ? -1 : 1);

/** The cascade that says of a window what this one says of its mirror image. Its read-outs must be `POSE_READOUTS`. */
export function mirrorCascade({ shape, banks, stages, readouts, hinges }: Cascade): Cascade {
  return {
    shape,
    banks: banks.map((bank) => mirrorBank(bank, shape)),
    stages,
    readouts: readouts.map(({ weights, bias }, i) => ({
      weights: weights.map((weight) => signOf(i) * weight),
      bias: signOf(i) * bias,
    })),
    hinges: hinges?.map((hinge) => ({ ...hinge, gains: hinge.gains.map((gain, i) => signOf(i - 1) * gain) })),
  };
}
