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

/**
 * Like `writeDots`, for four patterns whose corners are joined: each window gets four dot products. Fetching an entry of the
 * table costs more than multiplying it, and here it serves all four.
 */
export function writeJoinedDots(
  dots: usize,
  table: usize,
  origins: usize,
  count: i32,
  corners: usize,
  end: usize,
  weights: usize,
): void {
  for (let i = 0; i < count; i += 4) {
    const a = table + load<usize>(origins + i * 4);
    const b = table + load<usize>(origins + i * 4, 4);
    const c = table + load<usize>(origins + i * 4, 8);
    const d = table + load<usize>(origins + i * 4, 12);
    let lowA = f64x2.splat(0);
    let lowB = lowA;
    let lowC = lowA;
    let lowD = lowA;
    let highA = lowA;
    let highB = lowA;
    let highC = lowA;
    let highD = lowA;
    for (let at = corners, four = weights; at < end; at += offsetof<Corner>(), four += 32) {
      const offset = changetype<Corner>(at).offset;
      const low = v128.load(four);
      const high = v128.load(four, 16);
      let entry = v128.load64_splat(a + offset);
      lowA = f64x2.add(lowA, f64x2.mul(low, entry));
      highA = f64x2.add(highA, f64x2.mul(high, entry));
      entry = v128.load64_splat(b + offset);
      lowB = f64x2.add(lowB, f64x2.mul(low, entry));
      highB = f64x2.add(highB, f64x2.mul(high, entry));
      entry = v128.load64_splat(c + offset);
      lowC = f64x2.add(lowC, f64x2.mul(low, entry));
      highC = f64x2.add(highC, f64x2.mul(high, entry));
      entry = v128.load64_splat(d + offset);
      lowD = f64x2.add(lowD, f64x2.mul(low, entry));
      highD = f64x2.add(highD, f64x2.mul(high, entry));
    }
    v128.store(dots + i * 32, lowA);
    v128.store(dots + i * 32, highA, 16);
    v128.store(dots + i * 32, lowB, 32);
    v128.store(dots + i * 32, highB, 48);
    v128.store(dots + i * 32, lowC, 64);
    v128.store(dots + i * 32, highC, 80);
    v128.store(dots + i * 32, lowD, 96);
    v128.store(dots + i * 32, highD, 112);
  }
}
