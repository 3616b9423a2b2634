import { demand, demandCount } from "@svmface/checks";
import type { SparseMatrix } from "@svmface/kernel";
import { checkKernel, range, stackSparse, toVectors } from "@svmface/kernel/internal";
import { packFits } from "../fits.js";
import { assembleModel, countMachines, type Layout, sidesIn } from "../machines.js";
import { isClassifier, type SvmModel, sortLabels } from "../model.js";
import { kernelToEvaluate, type SvmKernel, unitVectors } from "../precomputed.js";
import { encodingOf, type TableColumns, widthOf } from "../tables/encoding.js";
import { type Header, readHeader } from "./libsvm-header.js";
import { KERNELS, libsvmPlaces, NOTES, TYPES } from "./libsvm-model.js";
import { createWeightList, type WeightList } from "./libsvm-weights.js";
import { Scanner } from "./scanner.js";
import { checkSparseOptions, parseSparseLines, readLeading, type SparseOptions } from "./sparse-lines.js";
import { type Text, toText, toUtf8 } from "./text.js";

const cutShort = (total: number) =>
  new SyntaxError(
    `The model is damaged or cut short: it should hold ${total} lines of support vectors, each ending in a line break.`,
  );

function readKernel({ choice, number }: Header): SvmKernel {
  const type = choice("kernel_type", KERNELS);
  if (type === "linear" || type === "precomputed") return { type };
  const gamma = number("gamma");
  if (type === "gaussian") return { type, gamma };
  const offset = number("coef0");
  return type === "sigmoid" ? { type, gamma, offset } : { type, gamma, offset, degree: number("degree") };
}

function readNotes(bytes: Uint8Array): TableColumns {
  const first = bytes.indexOf(35);
  const lines = first < 0 ? [] : toText(bytes.subarray(first)).split(/[\r\n]/);
  return Object.fromEntries(
    Object.entries(NOTES).flatMap(([field, mark]) => {
      const json = lines.find((line) => line.startsWith(mark))?.slice(mark.length) ?? "";
      return /^["[\d]/.test(json) ? [[field, JSON.parse(json)]] : [];
    }),
  );
}

/** Reads the vectors and the notes after them, and gives each vector's weights to the list. */
function readVectors(scanner: Scanner, total: number, list: WeightList, options: SparseOptions) {
  const pieces: SparseMatrix[] = [];
  let notes: TableColumns = {};
  let [lines, last] = [0, 10];
  const readWeight = () => readLeading(scanner, "a weight");
  const readWeights = () => {
    if (++lines > total) throw cutShort(total);
    list.addLine(readWeight);
  };
  do {
    const piece = scanner.bytes.subarray(scanner.at);
    notes = { ...notes, ...readNotes(piece) };
    last = piece.findLast((code) => code !== 32 && code !== 9 && code !== 0x1a) ?? last;
    pieces.push(parseSparseLines(scanner, options, readWeights));
  } while (scanner.hasLine());
  if (lines < total || (last !== 10 && last !== 13)) throw cutShort(total);

  const used = Math.max(...pieces.map(({ shape }) => shape[1]));
  const width = options.columns ?? encodingOf(notes)?.reduce((sum, rule) => sum + widthOf(rule), 0) ?? used;
  const rows = pieces.length === 1 ? pieces[0] : stackSparse(pieces);
  return { notes, vectors: { ...rows, shape: [total, width] } };
}

/** Under a precomputed kernel, each line has the number of a column, from 1, under the index 0. */
function toUnitVectors({ shape, values }: SparseMatrix, width: number | undefined): SparseMatrix {
  const columns = Int32Array.from(values, (serial) => serial - 1);
  if (columns.length !== shape[0] || columns.some((column) => column < 0))
    throw new SyntaxError("Each support vector of a precomputed kernel must be 0:N, with N from 1 up.");
  const needed = columns.reduce((most, column) => Math.max(most, column + 1), width ?? 0);
  return unitVectors({ type: "precomputed", columns }, range(0, shape[0]), needed);
}

function readProbabilities(
  header: Header,
  layout: Layout,
  precedence: number[],
): Pick<SvmModel, "calibration" | "errorScale"> {
  if (!header.has("probA")) return {};
  if (layout.classCount === 0) return { errorScale: header.number("probA") };
  const count = countMachines(layout);
  const [probA, probB] = [header.numbers("probA", count), header.numbers("probB", count)];
  const [sidesOf, placeOf] = [sidesIn(layout), libsvmPlaces(precedence)];
  const calibration = Array.from(probA, (_, machine) => {
    const { index, sign } = placeOf(sidesOf(machine));
    return { slope: -probA[index], intercept: -sign * probB[index] };
  });
  return { calibration };
}

/** Like `parseLibsvmModel`, for a text of `size` bytes in UTF-8 that comes in pieces of whole lines. */
export function readLibsvmModel(
  pieces: Iterable<Uint8Array>,
  size: number,
  options: SparseOptions,
): SvmModel<number> {
  const scanner = new Scanner(new Uint8Array(), pieces[Symbol.iterator]());
  const header = readHeader(scanner);
  const type = header.choice("svm_type", TYPES);
  const kernel = readKernel(header);
  const count = isClassifier(type) ? header.number("nr_class") : 2;
  demandCount("The model's nr_class", count);
  const layout = { classCount: isClassifier(type) ? count : 0, againstAll: false };
  const rho = header.numbers("rho", countMachines(layout));
  const total = header.number("total_sv");
  if (!(Number.isInteger(total) && total >= 0 && total * (count - 1) <= size)) throw cutShort(total);

  const labels = isClassifier(type) ? Array.from(header.numbers("label", count)) : [];
  demand(new Set(labels).size === labels.length, "The model's label", labels.join(" "), "all different");
  const sizes = isClassifier(type) ? header.numbers("nr_sv", count) : Float64Array.of(total, 0);
  for (const each of sizes) demandCount("A number in the model's nr_sv", each, 0);
  const sum = sizes.reduce((a, b) => a + b);
  demand(sum === total, "The sum of the model's nr_sv", sum, `its total_sv, ${total}`);
  const classes = sortLabels(labels);
  const precedence = labels.map((label) => classes.indexOf(label));

  const list = createWeightList(layout, precedence, sizes, rho);
  const precomputed = kernel.type === "precomputed";
  const { notes, ...lines } = readVectors(scanner, total, list, precomputed ? { firstIndex: 0 } : options);
  const vectors = precomputed
    ? toUnitVectors(lines.vectors, options.columns ?? (encodingOf(notes) && lines.vectors.shape[1]))
    : toVectors(lines.vectors, "the model's vectors");
  checkKernel(kernelToEvaluate(kernel), vectors.shape[1]);
  const fields = {
    type,
    kernel,
    vectors,
    classes,
    precedence,
    ...notes,
    ...readProbabilities(header, layout, precedence),
  };
  return assembleModel(fields, { ...layout, sums: list.finish(), fits: packFits([]) });
}

/**
 * Reads a model file of LIBSVM's `svm-train`. The file does not state its width: to predict on dense rows whose last columns
 * no support vector uses, give `columns`.
 * @throws If it is no such model, or is cut short.
 * @example
 * const model = parseLibsvmModel(await readFile("heart.model"));
 */
export function parseLibsvmModel(text: Text, options: SparseOptions = {}): SvmModel<number> {
  checkSparseOptions(options, ["firstIndex", "columns"]);
  const bytes = toUtf8(text);
  return readLibsvmModel([bytes], bytes.length, options);
}
