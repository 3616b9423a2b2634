import type { Image } from "@svmface/image/simd";
import { evaluateWindows } from "@svmface/rsv-cascade/simd";
import { cascadeOf, createEngine, renderCells } from "../frame.js";
import { checkRange } from "../options.js";
import type { RegionModel } from "./model.js";
import { type ImageRegion, viewRegion } from "./view.js";

export interface RegionVerdict<State extends string = string> {
  /** The state with the highest score. */
  readonly state: State;
  /** Each state's SVM against the rest: 0 is undecided, and 1 is as sure as a typical training example. */
  readonly scores: Readonly<Record<State, number>>;
}

export interface RegionClassifier {
  /** @throws TypeError or RangeError, naming what is wrong with the image or the region. */
  classify(image: Image, region: ImageRegion): RegionVerdict;
}

/** A classifier that runs a region model. */
export function createRegionClassifier(model: RegionModel): RegionClassifier {
  if (!model?.states)
    throw new TypeError("createRegionClassifier takes a region model; decodeRegionModel makes one of bytes.");
  const { states, features, cascade } = model;
  const pass = { features, cascade, objectSize: 1 };
  const engine = createEngine([pass]);
  return {
    classify(image, region) {
      const { piece, view } = viewRegion(image, region, features, cascade.shape);
      const sums = engine(piece, (frame) => {
        const map = renderCells(frame, features, [view]);
        const { readouts } = evaluateWindows(frame.workspace, cascadeOf(frame, pass), map, 1);
        return states.map((_, i) => readouts[i]);
      });
      return {
        state: states[sums.indexOf(Math.max(...sums))],
        scores: Object.fromEntries(states.map((state, i) => [state, sums[i]])),
      };
    },
  };
}

/**
 * Steadies a stream of states (thesis §7.4.4). The function that it returns takes each frame's state and gives the
 * accepted one, which changes only once a new state has come `frames` times in a row. A change is thus `frames` − 1 late.
 */
export function createStateSmoother<State>(frames = 2): (state: State) => State {
  checkRange("frames", frames, 1, Infinity);
  let accepted: State;
  let latest: State;
  let run = 0;
  return (state) => {
    if (run === 0) accepted = state;
    run = state === latest ? run + 1 : 1;
    latest = state;
    if (run >= frames) accepted = state;
    return accepted;
  };
}
