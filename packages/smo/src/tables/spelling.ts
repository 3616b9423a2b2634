// People type one word in several ways: male, Male, "MALE." or in full-width letters.

const keyOf = (word: string) =>
  word
    .normalize("NFKC")
    .replace(/(?<=\p{L})\.$/u, "")
    .toLowerCase();

/** Case is part of a code, such as the genotypes aa, Aa and AaBb. */
const isCode = (word: string) => !/\p{L}{3}/u.test(word) || /\p{Ll}\p{Lu}/u.test(word);

function groupSpellings(words: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const word of words) groups.set(keyOf(word), [...(groups.get(keyOf(word)) ?? []), word]);
  return groups;
}

/** The words of a column, each in its commonest spelling. If two spellings are of a code, all spellings are kept apart. */
export function distinctWords(cells: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  const words = [...counts].sort(([, a], [, b]) => b - a).map(([word]) => word);
  const groups = [...groupSpellings(words).values()];
  return groups.some((group) => group.length > 1 && group.some(isCode))
    ? words
    : groups.map(([word]) => word);
}

/** A function from a cell to the one of `words` that it spells; or else to itself. */
export function spellerFor(words: readonly string[]): (cell: string) => string {
  const [known, groups] = [new Set(words), groupSpellings(words)];
  return (cell) => {
    if (known.has(cell)) return cell;
    const group = groups.get(keyOf(cell));
    return group?.length === 1 && !isCode(cell) && !isCode(group[0]) ? group[0] : cell;
  };
}
