// A data set's splits are its pictures for training, for validation and for testing. They must never be mixed.

const SPLIT_NAME = /^(?:(train)(?:ing)?|(val)(?:id|idation)?|(test)(?:ing)?)(?:[-_ ]?(?:\d{4}|set|data))?$/i;

/** "train", "val" or "test", if the name is one that tools give to that split. */
export const splitNamed = (name: string): string | undefined =>
  SPLIT_NAME.exec(name)?.slice(1).find(Boolean)?.toLowerCase();

/** The split to read among those that a data set has: the wanted one, the test set in place of validation, or the only one. */
export function chooseSplit(
  wanted: string,
  present: readonly string[],
  place: string,
  warn: (message: string) => void,
): string | undefined {
  const find = (name: string) =>
    present.find((each) => (splitNamed(each) ?? each) === (splitNamed(name) ?? name));
  if (find(wanted)) return find(wanted);
  const other = present.length === 1 ? present[0] : wanted === "val" ? find("test") : undefined;
  if (other) warn(`${place} has no "${wanted}" split, so its "${other}" is read.`);
  return other;
}
