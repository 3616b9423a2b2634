// Typed arrays in a model file. Quantised float32 takes one or two bytes a value, and all else its own size.
const TYPES = { Uint8Array, Int32Array, Float32Array, Float64Array };

type Storable = Uint8Array | Int32Array | Float32Array | Float64Array;

/** What stands for an array in the JSON. */
export interface ArrayEntry {
  readonly $array: keyof typeof TYPES | "steps" | "short";
  readonly bytes: number;
  /** "steps" are whole multiples of `step`. "short" floats have bits that lie a multiple of `step` below `top`, and a sign. */
  readonly step?: number;
  readonly top?: number;
}

const typeOf = (value: unknown) =>
  (Object.keys(TYPES) as (keyof typeof TYPES)[]).find((name) => value instanceof TYPES[name]);

export const isStorable = (value: unknown): value is Storable => typeOf(value) !== undefined;

const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));

/** Seven bits to a byte, which keeps the commonest codes the smallest bytes, for gzip's sake. */
function packCodes(codes: Uint32Array): Uint8Array {
  const bytes = new Uint8Array(codes.length * 3);
  let at = 0;
  for (let code of codes) {
    for (; code > 127; code >>>= 7) bytes[at++] = code | 128;
    bytes[at++] = code;
  }
  return bytes.subarray(0, at);
}

function unpackFloats({ $array, step = 1, top = 0 }: ArrayEntry, bytes: Uint8Array): Float32Array {
  const values = new Float32Array(bytes.length);
  const words = new Int32Array(values.buffer);
  const whole = $array === "steps";
  let count = 0;
  for (let at = 0; at < bytes.length; at++) {
    let code = bytes[at] & 127;
    for (let shift = 7; bytes[at] > 127; shift += 7) code |= (bytes[++at] & 127) << shift;
    if (whole) values[count++] = ((code >>> 1) ^ -(code & 1)) * step;
    else words[count++] = (code << 31) | (top - (code >>> 1) * step);
  }
  return count === values.length ? values : values.slice(0, count);
}

function packFloats(values: Float32Array): [Omit<ArrayEntry, "bytes">, Uint8Array] | undefined {
  if (values.every((value) => Number.isInteger(value) && Math.abs(value) < 2 ** 20)) {
    const step = values.reduce(gcd, 0) || 1;
    const zigzag = (value: number) => ((value / step) << 1) ^ ((value / step) >> 31);
    return [{ $array: "steps", step }, packCodes(Uint32Array.from(values, zigzag))];
  }
  const words = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const sizes = words.map((word) => word & 0x7fffffff);
  const step = sizes.reduce(gcd, 0);
  if (step < 2 ** 16) return undefined;
  const top = sizes.reduce((a, b) => Math.max(a, b));
  return [
    { $array: "short", step, top },
    packCodes(sizes.map((size, i) => (2 * (top - size)) / step + (words[i] >>> 31))),
  ];
}

export function packArray(array: Storable): { entry: ArrayEntry; bytes: Uint8Array } {
  const [fields, bytes] = (array instanceof Float32Array && packFloats(array)) || [
    { $array: typeOf(array) as keyof typeof TYPES },
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
  ];
  return { entry: { ...fields, bytes: bytes.length }, bytes };
}

/** Gives the bytes of an array a place that is aligned for any type. */
export type Placer = (bytes: Uint8Array) => Uint8Array;

/** Places arrays in the file itself, from its start on. An array's padding takes less room than its entry in the header did. */
export function placeWithin({ buffer, byteOffset }: Uint8Array): Placer {
  let free = byteOffset;
  return (bytes) => {
    const place = new Uint8Array(buffer, Math.ceil(free / 8) * 8, bytes.length);
    place.set(bytes);
    free = place.byteOffset + place.length;
    return place;
  };
}

export function unpackArray(entry: ArrayEntry, bytes: Uint8Array, place: Placer): Storable {
  const { $array } = entry;
  if (bytes.length !== entry.bytes) throw new RangeError("An array runs past the end of the file.");
  if ($array === "steps" || $array === "short") return unpackFloats(entry, bytes);
  const type = TYPES[$array];
  if (bytes.length % type.BYTES_PER_ELEMENT !== 0) throw new RangeError("An array ends within a value.");
  const { buffer, byteOffset } = place(bytes);
  return new type(buffer as ArrayBuffer, byteOffset, bytes.length / type.BYTES_PER_ELEMENT);
}
