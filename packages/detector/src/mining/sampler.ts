import type { Random } from "@svmface/kernel";
import { type Cascade, dimensionOf, type Shape, wholeRegion } from "@svmface/rsv-cascade/internal";
import { cutWindow } from "../describe.js";
import type { Frame, Verdicts } from "../frame.js";
import type { Pass } from "../model.js";
import type { Candidate, Pose } from "../pose.js";

type Guess = Omit<Candidate, "score">;

const asGuess = ({ x, y, size, roll }: Pose): Guess => ({ x, y, size, roll, stretch: 0, landmarks: [] });

/** Keeps the `quota` vectors with the lowest keys. */
function createShortlist(quota: number) {
  const entries: { key: number; vector: Uint8Array }[] = [];
  const list = {
    cutoff: quota > 0 ? Infinity : -Infinity,
    add(key: number, vector: Uint8Array) {
      if (entries.push({ key, vector }) >= 2 * quota) list.trim();
    },
    trim() {
      entries.sort((a, b) => a.key - b.key);
      if (entries.length > quota) list.cutoff = entries.splice(quota)[0].key;
      return entries.map(({ vector }) => vector);
    },
  };
  return list;
}

/** Fills a pool for each stage of a pass with background that reaches it, and one with the hardest that passes all. */
export function createNegativeSampler(
  frame: Frame,
  pass: Pass,
  quota: number,
  isBackground: (guess: Guess) => boolean,
  random: Random,
) {
  const { stages, shape } = pass.cascade;
  const samples = stages.map(() => createShortlist(quota));
  const hardest = createShortlist(Math.ceil(quota / 4));
  return {
    pools: () => [...samples, hardest].map((list) => list.trim()),
    visit(verdicts: Verdicts) {
      const { depths, scores } = verdicts;
      for (let window = 0; window < depths.length; window++) {
        const key = random.uniform();
        const reached = Math.min(depths[window], stages.length - 1);
        const hard = depths[window] === stages.length && -scores[window] < hardest.cutoff;
        // Fewer windows reach a later stage, so its cutoff is the one that lets most in.
        if (!(hard || key < samples[reached].cutoff) || !isBackground(asGuess(verdicts.poseOf(window))))
          continue;
        const vector = cutWindow(frame, verdicts, shape, window);
        if (hard) hardest.add(-scores[window], vector);
        for (let stage = 0; stage <= reached; stage++)
          if (key < samples[stage].cutoff) samples[stage].add(key, vector);
      }
    },
  };
}

/** A cascade that rejects all at once, so that mining with it samples whatever reaches the pass. */
export function rejectingCascade(shape: Shape, readoutCount = 0): Cascade {
  const zero = { weights: new Float32Array(1), bias: 0 };
  const banks = [{ region: wholeRegion(shape), gamma: 1, vectors: new Float32Array(dimensionOf(shape)) }];
  return {
    shape,
    banks,
    stages: [{ ...zero, threshold: 1 }],
    readouts: Array.from({ length: readoutCount }, () => zero),
  };
}
