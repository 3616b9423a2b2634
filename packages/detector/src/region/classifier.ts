import { checkImage, type Image } from "@svmface/image/internal";
import { evaluateWindows } from "@svmface/rsv-cascade/internal";
import { checkModel } from "../check.js";
import { cascadeOf, createEngine, renderCells } from "../frame.js";
import type { Pass } from "../model.js";
import { checkRange } from "../options.js";
import { REGION_MODEL_KIND, type RegionModel } from "./model.js";
import { adjustRegion, checkRegion, type ImageRegion, viewRegion } from "./view.js";

export interface RegionVerdict<State extends string = string> {
  /** The state with the highest score. */
  readonly state: State;
  /** Each state's SVM against the rest: 0 is undecided, and higher is surer. */
  readonly scores: Readonly<Record<State, number>>;
  /** The region that was judged: the given one, unless the model put it right first. */
  readonly region: ImageRegion;
}

export interface RegionClassifier {
  /** @throws TypeError or RangeError, naming what is wrong with the image or the region. */
  classify(image: Image, region: ImageRegion): RegionVerdict;
}

/** An aligner cannot see far enough to tell of a larger adjustment. */
const LONGEST_STEP = 0.5;

/**
 * A classifier that runs a region model.
 * @throws TypeError or RangeError, saying what is wrong with the model.
 * @example
 * const { state } = createRegionClassifier(model).classify(image, { x: 160, y: 170, width: 70, height: 60 });
 */
export function createRegionClassifier(model: RegionModel): RegionClassifier {
  checkModel(model, REGION_MODEL_KIND);
  const { states, features, aligner } = model;
  const [judge, placer] = [model, aligner ?? model].map(({ cascade }) => ({
    features,
    cascade,
    objectSize: 1,
  }));
  const engine = createEngine(aligner ? [judge, placer] : [judge]);

  function readOut(pass: Pass, image: Image, region: ImageRegion): number[] {
    const { piece, view } = viewRegion(image, region, features, pass.cascade.shape);
    return engine(piece, (frame) => {
      const map = renderCells(frame, features, [view]);
      const { readouts } = evaluateWindows(frame.workspace, cascadeOf(frame, pass), map, 1);
      return pass.cascade.readouts.map((_, i) => readouts[i]);
    });
  }

  return {
    classify(source, given) {
      const image = checkImage(source);
      checkRegion(given, image);
      let region = given;
      for (let pass = 0; aligner && pass < aligner.passes; pass++) {
        const steps = readOut(placer, image, adjustRegion(region, [0, 0, Math.log(aligner.zoom), 0]));
        region = adjustRegion(
          region,
          steps.map((step) => Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, step))),
        );
      }
      const sums = readOut(judge, image, region);
      return {
        state: states[sums.indexOf(Math.max(...sums))],
        scores: Object.fromEntries(states.map((state, i) => [state, sums[i]])),
        region,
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
