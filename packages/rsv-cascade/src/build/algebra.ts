type Floats = Float32Array | Float64Array;

/** The dot product over the length of `a`. */
export function dot(a: Floats, b: Floats): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** target += factor · source. Returns `target`. */
export function addScaled<Target extends Floats>(target: Target, factor: number, source: Floats): Target {
  for (let i = 0; i < source.length; i++) target[i] += factor * source[i];
  return target;
}

/** The item with the least cost; the first, among equals. */
export function leastBy<Item>(items: readonly Item[], cost: (item: Item) => number): Item {
  const costs = items.map(cost);
  return items[costs.reduce((best, value, i) => (value < costs[best] ? i : best), 0)];
}
