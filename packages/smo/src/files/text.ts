/** A file's text; or its bytes, in UTF-8 or in the encoding that a byte-order mark names. */
export type Text = string | Uint8Array | ArrayBuffer;

const MARKS: Record<string, string> = { "255,254": "UTF-16LE", "254,255": "UTF-16BE" };

const encodingOf = (bytes: Uint8Array) => MARKS[`${bytes[0]},${bytes[1]}`] ?? "UTF-8";

function asBytes(text: Uint8Array | ArrayBuffer): Uint8Array {
  if (typeof text?.byteLength !== "number") throw new TypeError("Expected a file's text, or its bytes.");
  return ArrayBuffer.isView(text) ? text : new Uint8Array(text);
}

export const encodingError = (encoding: string, cause?: unknown): SyntaxError =>
  new SyntaxError(`The file's text encoding is not ${encoding}: save it as UTF-8.`, { cause });

/** The text, without a byte-order mark. @throws SyntaxError if the bytes are not valid. */
export function toText(text: Text): string {
  if (typeof text === "string") return text.replace(/^\uFEFF/, "");
  const bytes = asBytes(text);
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch (cause) {
    throw cause instanceof TypeError ? encodingError(encodingOf(bytes), cause) : cause;
  }
}

/** The text in UTF-8, without a byte-order mark. Unlike a string, that may pass 512 MB. */
export function toUtf8(text: Text): Uint8Array {
  const bytes = typeof text === "string" ? undefined : asBytes(text);
  if (!bytes || encodingOf(bytes) !== "UTF-8") return new TextEncoder().encode(toText(text));
  return bytes.subarray(bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0);
}

/** The finite number that `text` spells in decimal, or NaN. */
export function toNumber(text: string): number {
  const value = Number(text);
  const decimal = text[0] !== "0" || !/^0[box]/i.test(text);
  return Number.isFinite(value) && decimal && (value !== 0 || text.includes("0")) ? value : Number.NaN;
}

/** A piece of a file, as an error message shows it. */
export const quote = (text: string): string =>
  JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
