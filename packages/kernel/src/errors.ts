/** A value as an error message shows it. */
export const describe = (value: unknown): string =>
  typeof value === "string" ? JSON.stringify(value) : String(value);

export function badValue(name: string, row: number, column: number, value: unknown): RangeError {
  return new RangeError(
    `Row ${row} of ${name} holds ${describe(value)} in column ${column}, but must hold finite numbers.`,
  );
}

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
