/** The encoding that a file states for itself, by a byte-order mark or an XML declaration. */
function statedEncoding(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 100));
  if (start.startsWith("\xff\xfe")) return "UTF-16LE";
  if (start.startsWith("\xfe\xff")) return "UTF-16BE";
  // A declaration that can be read as single bytes is not UTF-16, although .NET writes it so.
  return /^\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-16)([\w.:-]+)/i.exec(start)?.[1];
}

/**
 * A file's text, in the encoding that it states, or else in UTF-8. Nothing is guessed.
 * @throws Error, in words that complete "Cannot read FILE:", if the bytes are not valid in that encoding.
 */
export function decodeText(bytes: Uint8Array): string {
  const encoding = statedEncoding(bytes) ?? "UTF-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "ERR_STRING_TOO_LONG") throw cause;
    const fault = code === "ERR_ENCODING_NOT_SUPPORTED" ? "is unknown" : "does not fit its bytes";
    throw new Error(`the text encoding ${encoding} ${fault}: save the file as UTF-8`, { cause });
  }
}
