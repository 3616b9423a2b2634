/** A reproducible stream of random numbers. */
export interface Random {
  /** Uniform in [low, high); by default [0, 1). */
  uniform(low?: number, high?: number): number;
  /** A whole number from 0 to `bound` − 1. */
  below(bound: number): number;
  /** Normal, with mean 0 and deviation 1. */
  normal(): number;
  /** The numbers from 0 to `length` − 1, shuffled. */
  permutation(length: number): Int32Array;
}

/** A Weyl sequence through a 32-bit mixer. Give several whole numbers to derive independent streams from one seed. */
export function createRandom(...seeds: number[]): Random {
  const mix = (value: number) => {
    const once = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
    return twice ^ (twice >>> 15);
  };
  let state = seeds.reduce((hash, seed) => mix((hash + seed + 1) | 0), 0x51ed270b);
  const next = () => {
    state = (state + 0x9e3779b9) | 0;
    return (mix(state) >>> 0) / 2 ** 32;
  };
  const below = (bound: number) => Math.floor(next() * bound);
  return {
    below,
    uniform: (low = 0, high = 1) => low + next() * (high - low),
    normal: () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next()),
    permutation(length) {
      const order = new Int32Array(length);
      for (let i = 0; i < length; i++) {
        const j = below(i + 1);
        order[i] = order[j];
        order[j] = i;
      }
      return order;
    },
  };
}
