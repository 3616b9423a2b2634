// The file that every kind of model is saved in: JSON, with its typed arrays stored after it. docs/model-format.md has the layout.
import {
  type ArrayEntry,
  isStorable,
  type Placer,
  packArray,
  placeWithin,
  unpackArray,
} from "./container-arrays.js";

const MAGIC = 0x464d5653; // "SVMF", little-endian
const PREFIX_BYTES = 16;
/** The largest model file that is written or read. */
const MODEL_BYTE_LIMIT = 2 ** 30;

/** What a file holds, and the newest version of that format. */
export interface Format {
  readonly kind: string;
  readonly version: number;
}

/** FNV-1a over the 32-bit words that follow the checksum itself. */
function checksum(file: DataView): number {
  let hash = 0x811c9dc5;
  for (let at = 8; at < file.byteLength; at += 4)
    hash = Math.imul(hash ^ file.getInt32(at, true), 0x01000193);
  return hash >>> 0;
}

function checkLength(length: number): void {
  if (length > MODEL_BYTE_LIMIT)
    throw new RangeError(`A model of ${length} bytes is past the limit of 1 GiB.`);
}

/** Saves plain data, with its typed arrays and infinities, without loss. */
export function encodeContainer({ kind, version }: Format, value: unknown): Uint8Array<ArrayBuffer> {
  const chunks: Uint8Array[] = [];
  const json = JSON.stringify({ kind, version, value }, (_, item) => {
    if (typeof item === "number" && !Number.isFinite(item)) return { $number: String(item) };
    if (!isStorable(item)) return item;
    const { entry, bytes } = packArray(item);
    chunks.push(bytes);
    return entry;
  });
  const header = new TextEncoder().encode(json);
  const length =
    Math.ceil(chunks.reduce((sum, chunk) => sum + chunk.length, PREFIX_BYTES + header.length) / 4) * 4;
  checkLength(length);

  const bytes = new Uint8Array(length);
  let at = PREFIX_BYTES;
  for (const chunk of [header, ...chunks]) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  const file = new DataView(bytes.buffer);
  file.setUint32(0, MAGIC, true);
  file.setUint32(8, length, true);
  file.setUint32(12, header.length, true);
  file.setUint32(4, checksum(file), true);
  return bytes;
}

/** The error for a file that is ours, but cannot be right. */
export const damaged = (how: string): Error => new Error(`The model is damaged: ${how}.`);

function readContents(
  bytes: Uint8Array,
  headerEnd: number,
  place: Placer,
): Partial<Format> & { value?: unknown } {
  let at = headerEnd;
  const revive = (_: string, item: (ArrayEntry & { $number?: string }) | null) => {
    if (item?.$number) return Number(item.$number);
    if (!item?.$array) return item;
    at += item.bytes;
    return unpackArray(item, bytes.subarray(at - item.bytes, at), place);
  };
  try {
    return { ...JSON.parse(new TextDecoder().decode(bytes.subarray(PREFIX_BYTES, headerEnd)), revive) };
  } catch {
    throw damaged("its contents cannot be read");
  }
}

/**
 * Reads what `encodeContainer` wrote. The caller still has to check the value's fields.
 * @param inPlace Whether the value's arrays may take over the memory of `source`, which is then no longer a file.
 * @throws Error of one sentence if the bytes are no model, are damaged, or are of another kind or a newer version.
 */
export function decodeContainer(
  format: Format,
  source: Uint8Array | ArrayBuffer,
  inPlace = false,
): { version: number; value: unknown } {
  if (typeof source?.byteLength !== "number")
    throw new TypeError("A model's bytes must be a Uint8Array or an ArrayBuffer.");
  const bytes = ArrayBuffer.isView(source) ? source : new Uint8Array(source);
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes.length < PREFIX_BYTES || file.getUint32(0, true) !== MAGIC) {
    throw new Error('This is not an svmface model: it does not start with "SVMF".');
  }
  checkLength(bytes.length);
  const length = file.getUint32(8, true);
  if (length !== bytes.length) throw damaged(`it should have ${length} bytes, but has ${bytes.length}`);
  if (length % 4 !== 0 || checksum(file) !== file.getUint32(4, true))
    throw damaged("its checksum does not match");

  const place: Placer = inPlace ? placeWithin(bytes) : (array) => new Uint8Array(array);
  const { kind, version = 0, value } = readContents(bytes, PREFIX_BYTES + file.getUint32(12, true), place);
  if (kind !== format.kind) throw new Error(`This model is of the kind "${kind}", not "${format.kind}".`);
  if (!(version >= 1 && version <= format.version)) {
    throw new Error(
      `This model has format version ${version}, but this release reads up to ${format.version}.`,
    );
  }
  return { version, value };
}

/** A format whose values are checked. `findProblem` says what is wrong with one, in a few words. */
export interface CheckedFormat<Value> extends Format {
  findProblem(value: Value): string | undefined;
}

/** @throws RangeError if the value could not be read back. */
export function encodeChecked<Value>(format: CheckedFormat<Value>, value: Value): Uint8Array {
  const problem = format.findProblem(value);
  if (problem) throw new RangeError(`This model cannot be saved: ${problem}.`);
  return encodeContainer(format, value);
}

/** @throws Error of one sentence, as `decodeContainer` does, or naming the value's problem. */
export function decodeChecked<Value>(format: CheckedFormat<Value>, source: Uint8Array | ArrayBuffer): Value {
  const value = decodeContainer(format, source).value as Value;
  const problem = format.findProblem(value);
  if (problem) throw damaged(problem);
  return value;
}
