// Typed arrays in a model file. Quantised float32 takes one or two bytes a value, and all else its own size.
const TYPES = { Uint8Array, Int32Array, Float32Array, Float64Array };

type Storable = Uint8Array | Int32Array | Float32Array | Float64Array;

/** What stands for an array in the JSON. */
export interface ArrayEntry {
  readonly $array: keyof typeof TYPES | "steps" | "bfloat16";
  readonly bytes: number;
  /** For "steps": what each stored number is multiplied by. */
  readonly step?: number;
}

const typeOf = (value: unknown) =>
  (Object.keys(TYPES) as (keyof typeof TYPES)[]).find((name) => value instanceof TYPES[name]);

export const isStorable = (value: unknown): value is Storable => typeOf(value) !== undefined;

const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));

/** Zigzag varints, which keep the commonest values the smallest bytes, for gzip's sake. */
function packSteps(values: Float32Array, step: number): Uint8Array {
  const bytes = new Uint8Array(values.length * 3);
  let at = 0;
  for (const value of values) {
    let code = ((value / step) << 1) ^ ((value / step) >> 31);
    for (; code > 127; code >>>= 7) bytes[at++] = code | 128;
    bytes[at++] = code;
  }
  return bytes.subarray(0, at);
}

function unpackSteps(bytes: Uint8Array, step: number): Float32Array {
  const values = new Float32Array(bytes.length);
  let count = 0;
  for (let at = 0; at < bytes.length; at++) {
    let code = bytes[at] & 127;
    for (let shift = 7; bytes[at] > 127; shift += 7) code |= (bytes[++at] & 127) << shift;
    values[count++] = ((code >>> 1) ^ -(code & 1)) * step;
  }
  return count === values.length ? values : values.slice(0, count);
}

export function packArray(array: Storable): { entry: ArrayEntry; bytes: Uint8Array } {
  const packed = ($array: ArrayEntry["$array"], stored: ArrayBufferView, step?: number) => ({
    entry: { $array, bytes: stored.byteLength, step },
    bytes: new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength),
  });
  if (array instanceof Float32Array) {
    if (array.every((value) => Number.isInteger(value) && Math.abs(value) < 2 ** 20)) {
      const step = array.reduce(gcd, 0) || 1;
      return packed("steps", packSteps(array, step), step);
    }
    const bits = new Uint32Array(array.buffer, array.byteOffset, array.length);
    if (bits.every((word) => (word & 0xffff) === 0)) {
      return packed(
        "bfloat16",
        Uint16Array.from(bits, (word) => word >>> 16),
      );
    }
  }
  return packed(typeOf(array) as keyof typeof TYPES, array);
}

export function unpackArray({ $array, bytes: length, step = 1 }: ArrayEntry, bytes: Uint8Array): Storable {
  if (bytes.length !== length) throw new RangeError("An array runs past the end of the file.");
  if ($array === "steps") return unpackSteps(bytes, step);
  if ($array !== "bfloat16") return new TYPES[$array](new Uint8Array(bytes).buffer);
  const bits = new Uint32Array(length >> 1);
  for (let i = 0; i < bits.length; i++) bits[i] = (bytes[2 * i] << 16) | (bytes[2 * i + 1] << 24);
  return new Float32Array(bits.buffer);
}
