import { demand, demandCount } from "@svmface/checks";
import type { SparseMatrix } from "@svmface/kernel";
import { checkKernel, type PackedSums, range } from "@svmface/kernel/internal";
import { packFits } from "../fits.js";
import { assembleModel, countMachines, type Layout, sidesIn } from "../machines.js";
import { isClassifier, type SvmModel, sortLabels } from "../model.js";
import { kernelToEvaluate, type SvmKernel, unitVectors } from "../precomputed.js";
import { encodingOf, type TableColumns, widthOf } from "../tables/encoding.js";
import { KERNELS, libsvmPlaces, NOTES, TYPES } from "./libsvm-model.js";
import { Scanner } from "./scanner.js";
import { checkSparseOptions, parseSparseLines, readLeading, type SparseOptions } from "./sparse-lines.js";
import { quote, type Text, toText, toUtf8 } from "./text.js";

const MAX_HEADER_LINES = 100;

/** Reads up to the line "SV". A line's numbers are read when they are asked for. */
function readHeader(scanner: Scanner) {
  const { bytes } = scanner;
  const places = new Map<string, number>();
  for (let name = ""; name !== "SV"; scanner.nextLine()) {
    if (scanner.line > MAX_HEADER_LINES)
      throw new SyntaxError('This is not a LIBSVM model: it has no line "SV".');
    scanner.findWord();
    for (name = ""; !scanner.endsWord() && name.length < 20; scanner.at++)
      name += String.fromCharCode(scanner.peek());
    places.set(name, scanner.at);
  }
  const scannerAt = (name: string) => new Scanner(bytes.subarray(places.get(name) ?? bytes.length));
  const numbers = (name: string, count: number) => {
    const own = scannerAt(name);
    const values: number[] = [];
    while (values.length <= count && own.findWord()) values.push(own.number());
    if (values.length === count && !values.some(Number.isNaN)) return values;
    const expected = count === 1 ? "a number" : `${count} numbers`;
    throw new SyntaxError(
      `The model's ${name} is ${quote(scannerAt(name).readLine())}, but must be ${expected}.`,
    );
  };
  const choice = <Value>(name: string, table: Record<string, Value>) => {
    const word = scannerAt(name).readLine();
    demand(
      Object.hasOwn(table, word),
      `The model's ${name}`,
      word,
      `one of ${Object.keys(table).join(", ")}`,
    );
    return table[word];
  };
  return {
    has: (name: string) => places.has(name),
    numbers,
    number: (name: string) => numbers(name, 1)[0],
    choice,
  };
}

type Header = ReturnType<typeof readHeader>;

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

/** The vectors, and `slots` weights for each. */
function readVectors(scanner: Scanner, header: Header, slots: number, options: SparseOptions) {
  const total = header.number("total_sv");
  const { bytes } = scanner;
  const cutShort = () =>
    new SyntaxError(
      `The model is damaged or cut short: it should hold ${total} lines of support vectors, each ending in a line break.`,
    );
  if (!(Number.isInteger(total) && total >= 0 && total * slots <= bytes.length)) throw cutShort();
  const weights = new Float64Array(total * slots);
  let filled = 0;
  const vectors = parseSparseLines(scanner, options, () => {
    for (let slot = 0; slot < slots; slot++) weights[filled++] = readLeading(scanner, "a weight");
  });
  const last = bytes.findLast((code) => code !== 32 && code !== 9 && code !== 0x1a);
  if (vectors.shape[0] !== total || (last !== 10 && last !== 13)) throw cutShort();
  return { vectors, weights };
}

/** Under a precomputed kernel, each line has the number of a column, from 1, under the index 0. */
function toUnitVectors({ shape, values }: SparseMatrix, width: number | undefined): SparseMatrix {
  const columns = Int32Array.from(values, (serial) => serial - 1);
  if (columns.length !== shape[0] || columns.some((column) => column < 0))
    throw new SyntaxError("Each support vector of a precomputed kernel must be 0:N, with N from 1 up.");
  const needed = columns.reduce((most, column) => Math.max(most, column + 1), width ?? 0);
  return unitVectors({ type: "precomputed", columns }, range(0, shape[0]), needed);
}

/** @param sizes How many of the vectors each class has, by rank. */
function gatherSums(
  layout: Layout,
  precedence: number[],
  sizes: number[],
  table: Float64Array,
  rho: number[],
): PackedSums {
  const slots = sizes.length - 1;
  const firstRows = [0];
  for (const size of sizes) firstRows.push(firstRows[firstRows.length - 1] + size);
  let terms = 0;
  for (let k = 0; k < table.length; k++) if (table[k] !== 0) terms++;
  const starts = new Int32Array(rho.length + 1);
  const [support, weights, biases] = [
    new Int32Array(terms),
    new Float64Array(terms),
    new Float64Array(rho.length),
  ];
  let filled = 0;
  function gather(rank: number, slot: number, sign: number): void {
    for (let row = firstRows[rank]; row < firstRows[rank + 1]; row++) {
      if (table[row * slots + slot] === 0) continue;
      support[filled] = row;
      weights[filled++] = sign * table[row * slots + slot];
    }
  }
  const [sidesOf, placeOf] = [sidesIn(layout), libsvmPlaces(precedence)];
  for (let machine = 0; machine < rho.length; starts[++machine] = filled) {
    const { index, sign, first, second } = placeOf(sidesOf(machine));
    gather(first, second - 1, sign);
    gather(second, first, sign);
    biases[machine] = -sign * rho[index];
  }
  return { starts, support, weights, biases };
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
  const calibration = probA.map((_, machine) => {
    const { index, sign } = placeOf(sidesOf(machine));
    return { slope: -probA[index], intercept: -sign * probB[index] };
  });
  return { calibration };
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
  const scanner = new Scanner(toUtf8(text));
  const header = readHeader(scanner);
  const type = header.choice("svm_type", TYPES);
  const kernel = readKernel(header);
  const count = isClassifier(type) ? header.number("nr_class") : 2;
  demandCount("The model's nr_class", count);
  const layout = { classCount: isClassifier(type) ? count : 0, againstAll: false };
  const rho = header.numbers("rho", countMachines(layout));
  const notes = readNotes(scanner.bytes.subarray(scanner.at));
  const columns = options.columns ?? encodingOf(notes)?.reduce((sum, rule) => sum + widthOf(rule), 0);
  const precomputed = kernel.type === "precomputed";
  const lines = readVectors(
    scanner,
    header,
    count - 1,
    precomputed ? { firstIndex: 0 } : { ...options, columns },
  );
  const vectors = precomputed ? toUnitVectors(lines.vectors, columns) : lines.vectors;
  const [total, width] = vectors.shape;
  checkKernel(kernelToEvaluate(kernel), width);

  const labels = isClassifier(type) ? header.numbers("label", count) : [];
  const sizes = isClassifier(type) ? header.numbers("nr_sv", count) : [total, 0];
  for (const size of sizes) demandCount("A number in the model's nr_sv", size, 0);
  const sum = sizes.reduce((a, b) => a + b);
  demand(sum === total, "The sum of the model's nr_sv", sum, `its total_sv, ${total}`);
  const classes = sortLabels(labels);
  const precedence = labels.map((label) => classes.indexOf(label));
  const fields = {
    type,
    kernel,
    vectors,
    classes,
    precedence,
    ...notes,
    ...readProbabilities(header, layout, precedence),
  };
  const sums = gatherSums(layout, precedence, sizes, lines.weights, rho);
  return assembleModel(fields, { ...layout, sums, fits: packFits([]) });
}
