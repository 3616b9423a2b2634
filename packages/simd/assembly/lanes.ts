/** Lane i of the result is the sum of the four 32-bit lanes of the i-th argument. */
export function sumEach<T>(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = v128.add<T>(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
  const cd = v128.add<T>(v128.shuffle<i32>(c, d, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 2, 6, 3, 7));
  return v128.add<T>(v128.shuffle<i64>(ab, cd, 0, 2), v128.shuffle<i64>(ab, cd, 1, 3));
}

/** The sum of the four 32-bit lanes. */
export function sumLanes<T>(lanes: v128): T {
  const pairs = v128.add<T>(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return v128.extract_lane<T>(v128.add<T>(pairs, v128.shuffle<i32>(pairs, pairs, 1, 0, 3, 2)), 0);
}
