import type { Matrix, SparseMatrix } from "@svmface/kernel";
import { toVectors } from "@svmface/kernel/internal";
import { checkEach } from "../checks.js";
import { formatSparseLine, type IndexOptions, parseSparseLines, type SparseOptions } from "./sparse-lines.js";
import { type Text, toText } from "./text.js";

/**
 * Reads LIBSVM's data format: on each line a label, then rising index:value pairs.
 * @throws SyntaxError naming the line and what is wrong on it.
 */
export function parseLibsvmData(
  text: Text,
  options: SparseOptions = {},
): { vectors: SparseMatrix; labels: number[] } {
  const { heads, vectors } = parseSparseLines(toText(text), 1, "a numeric label", options);
  return { vectors, labels: heads };
}

/**
 * Writes LIBSVM's data format, with every digit.
 * @throws RangeError if a label is not a finite number.
 */
export function formatLibsvmData(
  data: { readonly vectors: Matrix; readonly labels: ArrayLike<number> },
  options: IndexOptions = {},
): string {
  const vectors = toVectors(data.vectors);
  checkEach("labels", data.labels, vectors.shape[0], "a finite number", Number.isFinite);
  return Array.from(
    data.labels,
    (label, row) => `${formatSparseLine([label], vectors, row, options)}\n`,
  ).join("");
}
