import { FEATURE_LAYOUTS, type Features } from "@svmface/image/simd";
import { damaged, decodeContainer, encodeContainer } from "@svmface/kernel/container";
import { type Cascade, faultOfCascade } from "@svmface/rsv-cascade/simd";
import { faultOfNumbers } from "../format.js";

/** A classifier of what one region of an image shows (thesis §7.4): immutable plain data. */
export interface RegionModel {
  readonly states: readonly string[];
  readonly features: Features;
  /** It rejects nothing, as no state is rare enough for that to pay. Each read-out is one state's SVM against the rest. */
  readonly cascade: Cascade;
}

const FORMAT = { kind: "region classifier", version: 1 };

function faultOfRegionModel(model: RegionModel): string | undefined {
  const { states, features, cascade } = model ?? {};
  if (!Array.isArray(states) || !states.every((state) => typeof state === "string"))
    return "its states have no names";
  if (!Object.hasOwn(FEATURE_LAYOUTS, features)) return `its features are "${features}"`;
  const { cell, channels } = FEATURE_LAYOUTS[features];
  return (
    faultOfCascade(cascade) ??
    faultOfNumbers([
      ["number of states", states.length, 2, 1000],
      ["number of read-outs", cascade.readouts.length, states.length, states.length],
      ["number of channels", cascade.shape.channels, channels, channels],
      ["window's longer side", Math.max(cascade.shape.columns, cascade.shape.rows) * cell, 2, 256],
      [
        "highest threshold",
        Math.max(...cascade.stages.map(({ threshold }) => threshold)),
        -Infinity,
        -Infinity,
      ],
    ])
  );
}

/**
 * Saves a region model, without loss.
 * @throws RangeError if it could not be read back.
 */
export function encodeRegionModel(model: RegionModel): Uint8Array {
  const fault = faultOfRegionModel(model);
  if (fault) throw new RangeError(`This model cannot be saved: ${fault}.`);
  return encodeContainer(FORMAT, model);
}

/**
 * Reads and checks a saved region model.
 * @throws Error of one sentence if the bytes are no region model, are damaged, or need a newer release.
 */
export function decodeRegionModel(bytes: Uint8Array | ArrayBuffer): RegionModel {
  const model = decodeContainer(FORMAT, bytes).value as RegionModel;
  const fault = faultOfRegionModel(model);
  if (fault) throw damaged(fault);
  return model;
}
