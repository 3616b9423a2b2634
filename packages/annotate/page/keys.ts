/**
 * The name of a pressed key, in lower case, on any layout. A Latin letter is the one on the key. The letters of other
 * scripts, and the row of digits, go by their place on a US keyboard.
 */
export function keyOf({ key, code }: Pick<KeyboardEvent, "key" | "code">): string {
  const byPlace = /^(?:Digit|Key)(.)$/.exec(code)?.[1];
  const isForeign = /^([^ -~]+|Dead|Process|Unidentified)$/.test(key);
  if (byPlace && (code.startsWith("Digit") || isForeign)) return byPlace.toLowerCase();
  if (["+", "="].includes(key) || (code === "Equal" && key !== "-")) return "+";
  return code === "Minus" ? "-" : key.toLowerCase();
}
