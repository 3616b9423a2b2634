import type { Box, Image } from "@svmface/image/internal";
import { iou, layoutOf } from "@svmface/image/internal";
import { checkModel } from "../check.js";
import { type Detection, type Detector, findCandidates, toDetection } from "../detector.js";
import { MODEL_KIND } from "../format.js";
import { createEngine, type Frame } from "../frame.js";
import { group } from "../group.js";
import type { Model } from "../model.js";
import { passesOf } from "../model.js";
import { checkDetectOptions, type DetectOptions, rollsFor, sizesFor } from "../options.js";
import { pointFrom } from "../pose.js";
import { PART_MODEL_KIND } from "./format.js";
import { findHits, type Hit } from "./hits.js";
import { type PartModel, type PartPass, partPassesOf } from "./model.js";
import { type Election, vote } from "./vote.js";

/** The window in which a part was found. */
export interface FoundPart extends Box {
  readonly name: string;
}

export interface PartDetection extends Detection {
  /** The parts that voted for it. Empty if only the whole-object model found it. */
  readonly parts: readonly FoundPart[];
}

export interface PartDetector extends Detector {
  detect(image: Image, options?: DetectOptions): PartDetection[];
}

/** Detections with a higher IoU are of the same object. */
const SAME_OBJECT = 0.3;

function boxOfPart({ window }: Hit, { name, features, objectSize, cascade }: PartPass): FoundPart {
  const cell = layoutOf(features).cell / objectSize;
  const span = (start: "x" | "y", side: "columns" | "rows") => {
    const from = Math.min(...cascade.banks.map(({ region }) => region[start]));
    const to = Math.max(...cascade.banks.map(({ region }) => region[start] + region[side]));
    return [(cell * (from + to - cascade.shape[side])) / 2, cell * (to - from) * window.size];
  };
  const [[right, width], [down, height]] = [span("x", "columns"), span("y", "rows")];
  const { x, y } = pointFrom(window, right, down);
  return { name, x: x - width / 2, y: y - height / 2, width, height };
}

const oddsOf = (chance: number) => chance / (1 - chance);

/** The calibration under which the part model's threshold comes to lie at the whole-object model's. */
function alignedWith({ calibration, defaults }: PartModel, whole: Model) {
  const shift = Math.log(oddsOf(whole.defaults.threshold) / oddsOf(defaults.threshold));
  return { ...calibration, bias: calibration.bias + (Number.isFinite(shift) ? shift : 0) };
}

/** An object that both found is missed only if both are wrong. The whole-object model gives its box, unless it is in doubt. */
function combine(wholes: readonly Detection[], voted: readonly PartDetection[]): PartDetection[] {
  const alone = new Set(voted);
  const joined = wholes.map((whole): PartDetection => {
    const match = [...alone].find((other) => iou(whole, other) > SAME_OBJECT);
    if (!match) return { ...whole, parts: [] };
    alone.delete(match);
    const score = 1 - (1 - whole.score) * (1 - match.score);
    const surer = whole.score >= Math.min(0.5, match.score) ? whole : match;
    return { ...surer, score, parts: match.parts };
  });
  return [...joined, ...alone];
}

/**
 * A detector that finds objects by a vote of their parts. Given a model of the `whole` object too, it reports what
 * either finds, and what both half find; `threshold` is then on that model's scale.
 * @throws TypeError or RangeError, saying what is wrong with a model.
 * @example
 * const [{ score, parts }] = createPartDetector(componentModel(), faceModel()).detect(image);
 */
export function createPartDetector(model: PartModel, whole?: Model): PartDetector {
  checkModel(model, PART_MODEL_KIND);
  if (whole !== undefined) checkModel(whole, MODEL_KIND);
  const passes = partPassesOf(model);
  const calibration = whole ? alignedWith(model, whole) : model.calibration;
  const outline: Model = { ...model, calibration, landmarks: [], verifiers: [] };
  const engine = createEngine([model.scan, ...passes, ...passesOf(whole ? [whole] : [])]);

  function findByParts(frame: Frame, options: DetectOptions): PartDetection[] {
    // Beside a whole-object model, small objects are left to that: enlarging the image would cost more than it finds.
    const sizes = sizesFor(outline, frame, options);
    const minSize = whole ? Math.max(sizes.minSize, model.scan.objectSize) : sizes.minSize;
    const search = { scan: model.scan, minSize, maxSize: sizes.maxSize };
    const hits = rollsFor(options).flatMap((roll) => findHits(frame, search, passes, roll));
    // With no softness, the best election of each place is kept as it is.
    const elections = group(vote(hits, model.voting), model.aspect, 0) as Election[];
    return elections.map((election) => ({
      ...toDetection(election, outline, frame),
      parts: election.voters.map((hit) => boxOfPart(hit, passes[hit.part])),
    }));
  }

  return {
    detect(image, options = {}) {
      checkDetectOptions(options);
      const { threshold = (whole ?? model).defaults.threshold } = options;
      const found = engine(image, (frame) => {
        const voted = findByParts(frame, options);
        if (!whole) return voted;
        const wholes = findCandidates(frame, [whole], options)[0].map((each) =>
          toDetection(each, whole, frame),
        );
        return combine(wholes, voted);
      });
      return found.filter(({ score }) => score >= threshold).sort((a, b) => b.score - a.score);
    },
  };
}
