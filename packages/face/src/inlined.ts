/**
 * The bytes of an inlined model. Each is one character, shifted so that the small ones, which are most, are printable.
 * Unlike base 64, that lets gzip see how few values there are.
 */
export function bytesOf(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i) - 40;
  return bytes;
}
