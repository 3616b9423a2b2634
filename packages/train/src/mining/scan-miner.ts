import { scanWindows } from "@svmface/detector/engine";
import { nearestWindow } from "@svmface/detector/internal";
import { groundTruthOf, type Overlaps } from "../scene.js";
import type { SceneMiner } from "./scene-miner.js";

const POSITIVES_PER_PATCH = 2;

/** Mines for a scan. Its positives are windows placed about as near to an object as its grid gets. */
export const scanMiner = (aspect: number, overlaps?: Overlaps): SceneMiner => ({
  seenBy: "scan",
  backgroundOf: (scene) => groundTruthOf(scene, aspect, overlaps).isBackground,
  mine({ scene, frame, search, isPatch, random }, visit) {
    if (visit) scanWindows(frame, [search], 0, visit);
    const [object] = scene.objects;
    return Array.from({ length: isPatch ? POSITIVES_PER_PATCH : 0 }, () => ({
      pose: nearestWindow(object, search.scan, random),
      object,
    }));
  },
});
