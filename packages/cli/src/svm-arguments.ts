import type { SvmOptions, SvmType } from "@svmface/smo";

export const SVM_USAGE = `Usage: svmface svm train [options] DATA [MODEL]
       svmface svm predict [-b 1] [-q] [--label COLUMN] DATA MODEL OUTPUT

DATA is in LIBSVM's format, or a table if it ends in .csv or .tsv.
MODEL is in LIBSVM's format, or in svmface's own if it ends in .smo.

  -s TYPE     0 C-SVC (default), 1 nu-SVC, 2 one-class, 3 epsilon-SVR, 4 nu-SVR
  -t KERNEL   0 linear, 1 polynomial, 2 Gaussian (default), 3 sigmoid
  -d DEGREE   of the polynomial kernel (default 3)
  -g GAMMA    (default 1 / number of features)
  -r COEF0    of the polynomial and sigmoid kernels (default 0)
  -c COST     of C-SVC, epsilon-SVR and nu-SVR (default 1)
  -n NU       of nu-SVC, one-class and nu-SVR (default 0.5)
  -p EPSILON  of epsilon-SVR (default 0.1)
  -m MIB      cache size (default 100)
  -e GAP      stopping tolerance (default 0.001)
  -h 0|1      shrinking (default 1)
  -b 0|1      probabilities, for classifiers (default 0)
  -wi WEIGHT  multiplies the cost of class i, in C-SVC
  -v FOLDS    cross-validate, and write no model
  -q          quiet
  --label COLUMN  a table's label column: its name, or its position from 0`;

export interface SvmArguments {
  /** The value of each flag that takes a number, by its name without the dash. */
  readonly numbers: Partial<Record<string, number>>;
  readonly quiet: boolean;
  readonly label?: string | number;
  readonly files: string[];
}

/** LIBSVM's flags have labels in their names (-w-1) and negative values, which argument parsers do not allow for. */
export function parseSvmArguments(args: readonly string[], numeric: RegExp): SvmArguments {
  const numbers: Record<string, number> = {};
  const files: string[] = [];
  let label: string | number | undefined;
  const rest = args.filter((word) => word !== "-q");
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (!word.startsWith("-")) {
      files.push(word);
      continue;
    }
    if (word !== "--label" && !numeric.test(word))
      throw new Error(`There is no option ${word}: see svmface svm --help.`);
    const value = rest.shift();
    if (!value) throw new Error(`The option ${word} needs a value.`);
    if (word === "--label") label = /^-?\d+$/.test(value) ? Number(value) : value;
    else if (Number.isFinite(Number(value))) numbers[word.slice(1)] = Number(value);
    else throw new Error(`The option ${word} needs a number, but has "${value}".`);
  }
  return { numbers, quiet: args.includes("-q"), label, files };
}

/** The choice that a flag's number stands for. */
export function choose<Choice>(
  { numbers }: SvmArguments,
  flag: string,
  choices: readonly Choice[],
  fallback: number,
): Choice {
  const choice = choices[numbers[flag] ?? fallback];
  if (choice !== undefined) return choice;
  throw new Error(
    `The option -${flag} is ${numbers[flag]}, but must be a whole number from 0 to ${choices.length - 1}.`,
  );
}

/** The library's options for these flags, with LIBSVM's defaults. */
export function toSvmOptions(
  args: SvmArguments,
  rows: number,
  features: number,
): SvmOptions & { type: SvmType } {
  const { d, g, r, c, n, p, m = 100, e } = args.numbers;
  const type = choose(args, "s", ["c-svc", "nu-svc", "one-class", "epsilon-svr", "nu-svr"] as const, 0);
  const weights = Object.entries(args.numbers).flatMap(([flag, weight]) =>
    flag.startsWith("w") ? [[flag.slice(1), weight]] : [],
  );
  return {
    type,
    kernel: choose(args, "t", ["linear", "polynomial", "gaussian", "sigmoid"] as const, 2),
    shrinking: choose(args, "h", [false, true], 1),
    gamma: g || 1 / Math.max(1, features),
    degree: d,
    offset: r,
    C: c,
    nu: n,
    epsilon: p,
    tolerance: e,
    cacheSize: Math.min(m, 1024),
    classWeights: type === "c-svc" ? Object.fromEntries(weights) : undefined,
    maxIterations: Math.max(1e7, 100 * rows),
  };
}
