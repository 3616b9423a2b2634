// Kernel rows by example, as float32. When the cache is full, the row unused for longest gives way.

/** src/cache.ts writes these fields. */
@unmanaged
export class Cache {
  rows!: usize;
  rowBytes!: i32;
  capacity!: i32;
  /** For each example, 1 + its slot, or 0. */
  slots!: usize;
  /** For each slot, its example and the time of its last use. */
  owners!: usize;
  lastUse!: usize;
  filled!: i32;
  clock!: u64;
}

export function rowsHeld(cache: usize): i32 {
  return changetype<Cache>(cache).filled;
}

export function hasRow(cache: usize, example: i32): i32 {
  return load<i32>(changetype<Cache>(cache).slots + example * 4);
}

/** The address of the example's row, or 0. */
export function findRow(address: usize, example: i32): usize {
  const cache = changetype<Cache>(address);
  const slot = load<i32>(cache.slots + example * 4) - 1;
  if (slot < 0) return 0;
  store<u64>(cache.lastUse + slot * 8, ++cache.clock);
  return cache.rows + slot * cache.rowBytes;
}

/** The address at which to write the example's row. */
export function claimRow(address: usize, example: i32): usize {
  const cache = changetype<Cache>(address);
  let slot = 0;
  if (cache.filled < cache.capacity) slot = cache.filled++;
  else {
    for (let i = 1; i < cache.filled; i++)
      if (load<u64>(cache.lastUse + i * 8) < load<u64>(cache.lastUse + slot * 8)) slot = i;
    store<i32>(cache.slots + load<i32>(cache.owners + slot * 4) * 4, 0);
  }
  store<i32>(cache.owners + slot * 4, example);
  store<i32>(cache.slots + example * 4, slot + 1);
  return findRow(address, example);
}

/** Empties the cache, for rows of another length. */
export function clear(cache: Cache, rowBytes: i32): void {
  for (let slot = 0; slot < cache.filled; slot++)
    store<i32>(cache.slots + load<i32>(cache.owners + slot * 4) * 4, 0);
  cache.filled = 0;
  cache.rowBytes = rowBytes;
}
