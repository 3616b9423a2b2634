import type { Matrix, SparseMatrix } from "@svmface/kernel";
import { toVectors } from "@svmface/kernel/internal";
import { checkEach } from "../checks.js";
import { Scanner } from "./scanner.js";
import {
  checkSparseOptions,
  formatPairs,
  type IndexOptions,
  parseSparseLines,
  readLeading,
  type SparseOptions,
} from "./sparse-lines.js";
import { type Text, toUtf8 } from "./text.js";

/**
 * Reads LIBSVM's data format: on each line a label, then rising index:value pairs. Give a large file as bytes, since a
 * string cannot pass 512 MB.
 * @throws SyntaxError naming the line and what is wrong on it.
 * @example
 * const { vectors, labels } = parseLibsvmData("1 1:0.5 3:2\n-1 2:7\n");
 */
export function parseLibsvmData(
  text: Text,
  options: SparseOptions = {},
): { vectors: SparseMatrix; labels: number[] } {
  checkSparseOptions(options, ["firstIndex", "columns"]);
  const scanner = new Scanner(toUtf8(text));
  const labels: number[] = [];
  const vectors = parseSparseLines(scanner, options, () =>
    labels.push(readLeading(scanner, "a numeric label")),
  );
  return { vectors, labels };
}

/**
 * Writes LIBSVM's data format, with every digit.
 * @throws RangeError if a label is not a finite number.
 */
export function formatLibsvmData(
  data: { readonly vectors: Matrix; readonly labels: ArrayLike<number> },
  options: IndexOptions = {},
): string {
  checkSparseOptions(options, ["firstIndex"]);
  const vectors = toVectors(data?.vectors);
  checkEach("labels", data.labels, vectors.shape[0], "a finite number", Number.isFinite);
  return Array.from(data.labels, (label, row) => `${label}${formatPairs(vectors, row, options)}\n`).join("");
}
