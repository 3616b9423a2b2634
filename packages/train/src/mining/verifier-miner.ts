import type { Verifier } from "@svmface/detector";
import { type Candidate, candidatesOf, scanWindows, verify } from "@svmface/detector/engine";
import { judgePoses, thin } from "@svmface/detector/internal";
import { groundTruthOf, type Overlaps } from "../scene.js";
import type { SceneMiner } from "./scene-miner.js";

/** Mines for the last of some verifiers. All its examples are candidates that the passes before it let through. */
export const verifierMiner = (
  verifiers: readonly Verifier[],
  aspect: number,
  overlaps?: Overlaps,
): SceneMiner => ({
  seenBy: "verifier",
  backgroundOf: (scene) => groundTruthOf(scene, aspect, overlaps).isBackground,
  mine({ scene, frame, search, random }, visit) {
    const verifier = verifiers[verifiers.length - 1];
    const proposed: Candidate[] = [];
    scanWindows(frame, [search], 0, (band) => proposed.push(...candidatesOf(frame, band)));
    const candidates = thin(
      verify(frame, verifiers.slice(0, -1), proposed, aspect),
      aspect,
      verifier.maxOverlap,
    );
    if (visit) judgePoses(frame, verifier, candidates, visit);

    const shown = candidates.map(groundTruthOf(scene, aspect, overlaps).objectAt);
    return scene.objects.flatMap((object) => {
      // The best, and one of the others, which the verifier must also put in their place.
      const [best, ...others] = candidates.filter((_, i) => shown[i] === object);
      if (!best) return [];
      const poses = others.length > 0 ? [best, others[random.below(others.length)]] : [best];
      return poses.map((pose) => ({ pose, object }));
    });
  },
});
