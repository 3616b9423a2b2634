/**
 * Rounds a float32 vector of `rows` runs to 16 bits, into every fourth register from `target` on. Each run starts a new
 * register. Returns the squared length. In JavaScript, this was a quarter of the time to a first result.
 */
export function packVector(target: usize, source: usize, rows: i32, run: i32): i32 {
  let norm = 0;
  for (let y = 0; y < rows; y++, target += ((run + 7) >> 3) * 64) {
    for (let i = 0; i < run; i++, source += 4) {
      const value = <i32>floor(<f64>load<f32>(source) + 0.5);
      store<i16>(target + (i >> 3) * 64 + (i & 7) * 2, value);
      norm += value * value;
    }
  }
  return norm;
}
