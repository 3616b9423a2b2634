import { describe } from "@svmface/checks";

export function badValue(name: string, row: number, column: number, value: unknown): RangeError {
  return new RangeError(
    `Row ${row} of ${name} holds ${describe(value)} in column ${column}, but must hold finite numbers.`,
  );
}
