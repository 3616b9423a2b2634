import { describe } from "@svmface/checks";

export function badValue(name: string, row: number, column: number, value: unknown): RangeError {
  return new RangeError(
    `Row ${row} of ${name} holds ${describe(value)} in column ${column}, but must hold finite numbers.`,
  );
}

/** JSON turns a typed array into an object with no length. @throws TypeError, naming the `owner`, for such an object. */
export function demandArrays(owner: string, ...arrays: readonly (ArrayLike<number> | undefined)[]): void {
  if (arrays.every((array) => typeof array?.length === "number")) return;
  throw new TypeError(
    `${owner} has lost its typed arrays, as happens in JSON: copy it with structuredClone, or save it with encodeSvm.`,
  );
}
