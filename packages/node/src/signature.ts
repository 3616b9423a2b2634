// How we know a file that we wrote.
//
// A picture or a video ends in a few bytes that say so. A tag in its metadata would not do: editors carry
// tags over into the user's own work, whereas they drop these bytes; and a redacted copy is to have no tags.
//
// A model or a range file in LIBSVM's format has a pattern of blanks at the end of its last line, which every reader skips.
//
// Right predictions are byte for byte a user's labels. So their mark is in the last digits of the file's modification time,
// which any other program's write replaces.
import type { BigIntStats } from "node:fs";
import { stat, utimes } from "node:fs/promises";

/** What a picture or a video was made for. */
export type MediaKind = "drawing" | "redacted copy" | "crop";

const textOf = (kind: MediaKind) => Buffer.from(`svmface ${kind}`);

/** The bytes to put at the end of the file at `path`. They are padding in the formats that have it, and the others are not read so far. */
export function signatureFor(path: string, kind: MediaKind): Buffer {
  const text = textOf(kind);
  const matroskaVoid = [0xec, 0x80 + text.length];
  const mp4Free = [0, 0, 0, 8 + text.length, ...Buffer.from("free")];
  return Buffer.from([...(/\.(mkv|webm)$/i.test(path) ? matroskaVoid : mp4Free), ...text]);
}

/** Whether a file's last bytes are those of `signatureFor`. */
export const isSigned = (end: Buffer, kind: MediaKind): boolean =>
  end.subarray(-textOf(kind).length).equals(textOf(kind));

const TEXT_END = " \t\t \t \n";

/** The text, which must end in a line break, with our blanks before that. */
export const signText = (text: string): string => text.slice(0, -1) + TEXT_END;

export const isSignedText = (end: Buffer): boolean => end.toString("latin1").endsWith(TEXT_END);

/** A marked time, in microseconds, leaves this remainder. The period is about a tick of a file system's clock. */
const MARK = { period: 10_000n, remainder: 7_919n };

const pastMark = ({ mtimeNs }: BigIntStats) => (mtimeNs / 1000n - MARK.remainder) % MARK.period;

/** Sets a file's modification time back to the last marked one. */
export async function markTime(path: string): Promise<void> {
  const stats = await stat(path, { bigint: true });
  const microseconds = Number(stats.mtimeNs / 1000n - pastMark(stats));
  // The half keeps the rounding of seconds inside that microsecond.
  await utimes(path, stats.atime, (microseconds + 0.5) / 1e6);
}

/** A plain write leaves the times of modification and of change equal, so it cannot meet the mark by chance. */
export const hasMarkedTime = (stats: BigIntStats): boolean =>
  pastMark(stats) === 0n && stats.ctimeNs !== stats.mtimeNs;
