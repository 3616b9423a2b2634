// A block pattern's dot product with a window is a weighted sum of the table's entries at the pattern's corners.
// The tables are float64, whose whole numbers are exact up to 2⁵³: far past the sums of the largest image.

/** src/corners.ts writes these records. */
@unmanaged
class Corner {
  weight!: f64;
  /** The weight that it has in the pattern of the squared levels. */
  squareWeight!: f64;
  x!: u16;
  y!: u16;
  /** Bytes from a window's first entry to this corner's, at the current scale. */
  offset!: usize;
}

/** Moves the corners to the nearest pixels at a scale. Returns the squared length of the pattern so enlarged. */
export function placeCorners(corners: usize, end: usize, scale: f64, rowBytes: usize): f64 {
  let norm: f64 = 0;
  for (let at = corners; at < end; at += offsetof<Corner>()) {
    const corner = changetype<Corner>(at);
    const x = <u32>(corner.x * scale + 0.5);
    const y = <u32>(corner.y * scale + 0.5);
    corner.offset = y * rowBytes + x * 8;
    // x · y is the table of an image of ones.
    norm += corner.squareWeight * x * y;
  }
  return norm;
}

/**
 * The dot products with `count` windows, given by the offsets of their first entries in the table. They go four at a
 * time, so `origins` must hold valid offsets, and `dots` have room, up to the next multiple of four.
 */
export function writeDots(
  dots: usize,
  table: usize,
  origins: usize,
  count: i32,
  corners: usize,
  end: usize,
): void {
  for (let i = 0; i < count; i += 4) {
    const a = table + load<usize>(origins + i * 4);
    const b = table + load<usize>(origins + i * 4, 4);
    const c = table + load<usize>(origins + i * 4, 8);
    const d = table + load<usize>(origins + i * 4, 12);
    let low = f64x2.splat(0);
    let high = low;
    for (let at = corners; at < end; at += offsetof<Corner>()) {
      const weight = v128.load64_splat(at);
      const offset = changetype<Corner>(at).offset;
      low = f64x2.add(low, f64x2.mul(weight, v128.load64_lane(b + offset, v128.load64_zero(a + offset), 1)));
      high = f64x2.add(
        high,
        f64x2.mul(weight, v128.load64_lane(d + offset, v128.load64_zero(c + offset), 1)),
      );
    }
    v128.store(dots + i * 8, low);
    v128.store(dots + i * 8, high, 16);
  }
}
