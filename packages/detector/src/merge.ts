// The thesis's rule for turning hits into detections (§7.2.6).
import type { Box } from "@svmface/image/internal";
import { sharedArea } from "@svmface/image/internal";
import type { Merging } from "./model.js";
import { boxOf, type Candidate } from "./pose.js";

interface Cluster {
  mean: Candidate;
  box: Box;
  scores: number[];
}

/** Merges windows into their mean until no two overlap by enough, and keeps those that were made of enough hits. */
export function merge(
  hits: readonly Candidate[],
  aspect: number,
  { overlap, minHits }: Merging,
): Candidate[] {
  const overlaps = (a: Box, b: Box) =>
    sharedArea(a, b) > overlap * Math.max(a.width * a.height, b.width * b.height);

  function absorb(host: Cluster, guest: Cluster): void {
    for (const score of guest.scores) host.scores.push(score);
    const share = guest.scores.length / host.scores.length;
    const mix = (key: "x" | "y" | "size") => host.mean[key] + share * (guest.mean[key] - host.mean[key]);
    host.mean = { ...host.mean, x: mix("x"), y: mix("y"), size: mix("size") };
    host.box = boxOf(host.mean, aspect);
  }

  let clusters = hits
    .map((mean): Cluster => ({ mean, box: boxOf(mean, aspect), scores: [mean.score] }))
    .sort((a, b) => b.mean.score - a.mean.score);
  for (let before = Infinity; clusters.length < before; ) {
    before = clusters.length;
    const hosts: Cluster[] = [];
    for (const cluster of clusters) {
      const host = hosts.find(({ box }) => overlaps(box, cluster.box));
      if (host) absorb(host, cluster);
      else hosts.push(cluster);
    }
    clusters = hosts;
  }
  // Raising the classifier's bias past this score would leave too few hits, so a threshold on it does the same.
  return clusters
    .filter(({ scores }) => scores.length >= minHits)
    .map(({ mean, scores }) => ({ ...mean, score: scores.sort((a, b) => b - a)[minHits - 1] }));
}
