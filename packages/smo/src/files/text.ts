/** A file's text, or its bytes in UTF-8. */
export type Text = string | Uint8Array;

/** The text, without a byte-order mark. */
export const toText = (text: Text): string =>
  typeof text === "string" ? text.replace(/^\uFEFF/, "") : new TextDecoder().decode(text);

/** The finite number that `text` spells, or NaN. */
export function toNumber(text: string): number {
  const value = Number(text);
  return Number.isFinite(value) && (value !== 0 || text.includes("0")) ? value : Number.NaN;
}

/** A piece of a file, as an error message shows it. */
export const quote = (text: string): string =>
  JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
