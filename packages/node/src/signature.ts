// A picture or a video that we write ends in a few bytes that say so. A tag in its metadata would not do: editors carry
// tags over into the user's own work, whereas they drop these bytes; and a redacted copy is to have no tags.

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
