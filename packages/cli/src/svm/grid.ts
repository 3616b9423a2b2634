import { type GridCell, gridSearch } from "@svmface/smo";
import { prepareTraining } from "@svmface/smo/internal";
import { print } from "../terminal.js";
import { SvmArguments } from "./arguments.js";
import { FLAGS, NUMERIC_FLAGS, type Problem, readProblem, TEXTUAL_FLAGS } from "./problem.js";
import { brief, isRegression } from "./reports.js";
import { costOfComparing, withThreads } from "./threads.js";

const SCORES = ["accuracy", "balanced-accuracy", "f1", "auc"] as const;
/** The flags that say how to search, and not how to train. */
const SEARCH_FLAGS = [...Object.values(FLAGS), "-v", "-q", "--score", "--positive", "--jobs"];

/** The library's default values, in few enough digits to type. */
function defaultGammas({ data, options }: Problem): number[] | undefined {
  const { kernel } = prepareTraining(data, { ...options, onWarning: undefined });
  return "gamma" in kernel
    ? [1 / 16, 1 / 4, 1, 4, 16].map((factor) => Number((factor * kernel.gamma).toPrecision(2)))
    : undefined;
}

const parametersIn = (cell: Partial<GridCell>) =>
  Object.entries(FLAGS).flatMap(([name, flag]) =>
    name in cell ? [{ flag, value: `${Reflect.get(cell, name)}` }] : [],
  );

function tabulate(cells: readonly GridCell[], heading: string): string[] {
  const rows = [
    [...parametersIn(cells[0]).map(({ flag }) => flag), heading],
    ...cells.map((cell) => [
      ...parametersIn(cell).map(({ value }) => value),
      brief(Math.abs(cell.score)) + (cell.converged ? "" : " (did not converge)"),
    ]),
  ];
  const widths = rows[0].map((_, j) => Math.max(...rows.map((row) => row[j].length)));
  return rows.map((row) =>
    row
      .map((word, j) => word.padEnd(widths[j]))
      .join("  ")
      .trimEnd(),
  );
}

const forShell = (word: string) => (/^[\w.,/+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export async function grid(words: readonly string[]): Promise<void> {
  const args = new SvmArguments(words, "grid DATA", NUMERIC_FLAGS, `--score|--positive|${TEXTUAL_FLAGS}`);
  const problem = await readProblem(args.files[0], args);
  const { data, options } = problem;
  const { type } = options;
  const [rows] = data.vectors.shape;
  // A one-class SVM can be scored against labels only where some rows lie outside.
  const labelled = type === "one-class" ? data.labels.includes(-1) : !isRegression(type);
  const score = args.oneOf("--score", SCORES) ?? (labelled ? "accuracy" : undefined);
  const named = args.text("--positive");
  const search = {
    ...options,
    C: args.numbers("-c"),
    gamma: args.numbers("-g") ?? defaultGammas(problem),
    nu: args.numbers("-n"),
    epsilon: args.numbers("-p"),
    folds: Math.min(args.number("-v") ?? 5, rows),
    score,
    positive: named !== undefined && typeof data.labels[0] === "number" ? Number(named) : named,
  };
  const size = {
    cost: 100 * costOfComparing(data.vectors, rows),
    bytes: problem.bytes + Math.min(2 ** 30, 8 * rows ** 2),
  };
  const result = await withThreads(args, size, (executor) => gridSearch(data, { ...search, executor }));

  const heading = score ?? (isRegression(type) ? "mean squared error" : "share inside");
  const given = [...args.flags].filter(([flag]) => !SEARCH_FLAGS.includes(flag)).flat(2);
  const best = [...given, ...parametersIn(result.best).flatMap(({ flag, value }) => [flag, value])];
  print([
    ...(args.has("-q") ? [] : tabulate(result.cells, heading)),
    `Best ${heading} = ${brief(Math.abs(result.score))}, with: ${best.map(forShell).join(" ")}`,
  ]);
}
