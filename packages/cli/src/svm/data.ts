// Examples in LIBSVM's format or in a table.
import type { Rows, SparseMatrix } from "@svmface/kernel";
import { readAs } from "@svmface/node/io";
import { type Label, parseLibsvmData, type SvmModel } from "@svmface/smo";
import type { CsvOptions } from "@svmface/smo/csv";
import { toUtf8 } from "@svmface/smo/internal";
import type { SvmArguments } from "./arguments.js";

export interface Data extends Pick<SvmModel, "featureNames" | "encoding" | "labelColumn"> {
  readonly vectors: Rows | SparseMatrix;
  /** Empty if a table has none. */
  readonly labels: Label[];
  readonly firstIndex: 0 | 1;
  /** Under a precomputed kernel, the column that belongs to each row. */
  readonly ownColumns?: Int32Array;
}

export interface DataOptions extends Pick<CsvOptions, "model" | "optionalLabel"> {
  readonly precomputed?: boolean;
  /** By default 0 if the file uses that index, since LIBSVM takes indices as they come. */
  readonly firstIndex?: 0 | 1;
}

export const isTable = (path: string): boolean => /\.[ct]sv$/i.test(path);

/** Whether a LIBSVM file has the index 0, outside its comments. */
export function usesIndexZero(file: Uint8Array): boolean {
  const text = toUtf8(file);
  const bytes = Buffer.from(text.buffer, text.byteOffset, text.length);
  return [" 0:", "\t0:"].some((pair) => {
    for (let at = bytes.indexOf(pair); at >= 0; at = bytes.indexOf(pair, at + 1)) {
      if (!bytes.subarray(bytes.lastIndexOf("\n", at) + 1, at).includes("#")) return true;
    }
    return false;
  });
}

const toColumn = (word: string) => (/^-?\d+$/.test(word) ? Number(word) : word);

async function parseTable(
  bytes: Uint8Array,
  args: SvmArguments,
  { model, optionalLabel }: DataOptions,
): Promise<Data> {
  const { parseCsvData } = await import("@svmface/smo/csv");
  const [label, header] = [args.text("--label"), args.oneOf("--header", ["yes", "no"])];
  const options = {
    model,
    optionalLabel,
    label: label === undefined ? undefined : toColumn(label),
    header: header && header === "yes",
    decimal: args.oneOf("--decimal", [".", ","]),
    words: args.text("--words")?.split(",").map(toColumn),
  };
  try {
    return { ...parseCsvData(bytes, options), firstIndex: 1 };
  } catch (error) {
    // The library names its options as code has them.
    if (error instanceof Error) error.message = error.message.replace(/the option (\w+)\.$/, "--$1.");
    throw error;
  }
}

/** A line of a precomputed kernel starts with 0:N, where N is the example's own index. */
function splitSerials({ shape: [rows, columns], starts, indices, values }: SparseMatrix) {
  const ownColumns = starts
    .slice(0, rows)
    .map((start, row) => (start < starts[row + 1] && indices[start] === 0 ? values[start] - 1 : -1));
  const kept = new Int32Array(rows + 1);
  for (let row = 0; row < rows; row++)
    kept[row + 1] = kept[row] + indices.subarray(starts[row], starts[row + 1]).filter(Boolean).length;
  const vectors = {
    shape: [rows, Math.max(0, columns - 1)],
    starts: kept,
    indices: indices.filter(Boolean).map((index) => index - 1),
    values: values.filter((_, k) => indices[k] > 0),
  };
  return { vectors, ownColumns };
}

function parseLines(bytes: Uint8Array, options: DataOptions): Data {
  if (options.precomputed) {
    const { vectors, labels } = parseLibsvmData(bytes, { firstIndex: 0 });
    return { ...splitSerials(vectors), labels, firstIndex: 1 };
  }
  const { firstIndex = usesIndexZero(bytes) ? 0 : 1 } = options;
  return { ...parseLibsvmData(bytes, { firstIndex }), firstIndex };
}

export function readData(path: string, args: SvmArguments, options: DataOptions): Promise<Data> {
  return readAs(path, async (bytes) => {
    const data = isTable(path) ? await parseTable(bytes, args, options) : parseLines(bytes, options);
    if (data.vectors.shape[0] === 0) throw new Error("it holds no examples");
    return data;
  });
}
