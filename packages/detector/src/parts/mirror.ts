import { type Features, kindOf } from "@svmface/image/internal";
import type { Bank, Cascade, Shape } from "@svmface/rsv-cascade/internal";
import { POSE_READOUTS } from "../pose.js";

function mirrorBank(
  { region, vectors, ...bank }: Bank,
  { columns, channels }: Shape,
  twins: readonly number[],
): Bank {
  const run = region.columns * channels;
  const mirrored = vectors.map((_, i) => {
    const column = region.columns - 1 - Math.floor((i % run) / channels);
    return vectors[i - (i % run) + column * channels + twins[i % channels]];
  });
  return { ...bank, region: { ...region, x: columns - region.x - region.columns }, vectors: mirrored };
}

const signOf = (readout: number) => (["right", "roll"].includes(POSE_READOUTS[readout]) ? -1 : 1);

/** The cascade that says of a window what this one says of its mirror image. Its read-outs must be `POSE_READOUTS`. */
export function mirrorCascade(
  { shape, banks, stages, readouts, hinges }: Cascade,
  features: Features,
): Cascade {
  const twins = kindOf(features).mirror;
  if (!twins)
    throw new RangeError("These features have no mirror image, so a part on them can have no twin.");
  return {
    shape,
    banks: banks.map((bank) => mirrorBank(bank, shape, twins)),
    stages,
    readouts: readouts.map(({ weights, bias }, i) => ({
      weights: weights.map((weight) => signOf(i) * weight),
      bias: signOf(i) * bias,
    })),
    hinges: hinges?.map((hinge) => ({ ...hinge, gains: hinge.gains.map((gain, i) => signOf(i - 1) * gain) })),
  };
}
