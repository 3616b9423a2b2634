/** A value as an error message shows it. */
export const describe = (value: unknown): string =>
  typeof value === "string" ? JSON.stringify(value) : String(value);

/** @throws RangeError, naming the value, unless `holds`. `expected` completes "must be". */
export function demand(holds: boolean, name: string, value: unknown, expected: string): asserts holds {
  if (!holds) throw new RangeError(`${name} is ${describe(value)}, but must be ${expected}.`);
}

/** @throws RangeError, naming the value, unless it is a finite number above 0. */
export function demandPositive(name: string, value: number): void {
  demand(Number.isFinite(value) && value > 0, name, value, "a finite number above 0");
}

/** @throws RangeError, naming the value, unless it is a whole number of at least `least`. */
export function demandCount(name: string, value: number, least = 1): void {
  demand(Number.isInteger(value) && value >= least, name, value, `a whole number of at least ${least}`);
}

/**
 * Refuses a misspelt option, which would otherwise be ignored without a word.
 * @throws TypeError unless `options` is an object that has only the given `names`.
 */
export function checkOptions<Options extends object>(
  options: Options,
  names: readonly (keyof Options & string)[],
): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new TypeError(
      `The options are ${describe(options)}, but must be an object of ${names.join(", ")}.`,
    );
  }
  for (const name in options) {
    if (!names.includes(name))
      throw new TypeError(`There is no option "${name}": the options are ${names.join(", ")}.`);
  }
}
