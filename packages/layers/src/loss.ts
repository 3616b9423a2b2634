/** A target's error counts by its square up to this size, and in proportion beyond. */
const KNEE = 0.3;

/**
 * The cross-entropy of a label, where the background's sum is 0 and label n's is sums[n − 1]. Writes the slope along each of
 * those sums.
 */
export function labelLoss(sums: Float64Array, labels: number, label: number, slopes: Float64Array): number {
  let highest = 0;
  for (let j = 0; j < labels; j++) highest = Math.max(highest, sums[j]);
  let total = Math.exp(-highest);
  for (let j = 0; j < labels; j++) total += Math.exp(sums[j] - highest);
  for (let j = 0; j < labels; j++) slopes[j] = Math.exp(sums[j] - highest) / total - Number(label === j + 1);
  return Math.log(total) + highest - (label > 0 ? sums[label - 1] : 0);
}

/** Huber's loss of the known targets, which are the last of the sums. Writes the slope along each. */
export function targetLoss(
  sums: Float64Array,
  targets: Float32Array,
  weights: readonly number[],
  slopes: Float64Array,
): number {
  const first = sums.length - weights.length;
  let loss = 0;
  for (let j = 0; j < weights.length; j++) {
    const error = sums[first + j] - targets[j] || 0;
    const near = Math.max(-KNEE, Math.min(KNEE, error));
    slopes[first + j] = (weights[j] * near) / KNEE;
    loss += slopes[first + j] * (error - near / 2);
  }
  return loss;
}
