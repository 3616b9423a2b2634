import { closeSync, openSync, readSync } from "node:fs";

const PIECE_BYTES = 2 ** 20;

function* readPieces(path: string, buffer: Buffer): Generator<Uint8Array> {
  const file = openSync(path, "r");
  try {
    let filled = 0;
    for (;;) {
      const count = readSync(file, buffer, filled, Math.min(PIECE_BYTES, buffer.length - filled), null);
      if (count === 0) return yield buffer.subarray(0, filled);
      const end = buffer.subarray(filled, filled + count).lastIndexOf("\n") + 1;
      if (end > 0) {
        yield buffer.subarray(0, filled + end);
        buffer.copyWithin(0, filled + end, filled + count);
      }
      filled = end > 0 ? count - end : filled + count;
    }
  } finally {
    closeSync(file);
  }
}

/** A file of this size in pieces of whole lines. Each lasts until the next is asked for. */
export function piecesOf(path: string, size: number): Iterable<Uint8Array> {
  // A line may be as long as the file, and pages that are never written cost nothing.
  const buffer = Buffer.allocUnsafeSlow(size);
  return { [Symbol.iterator]: () => readPieces(path, buffer) };
}
