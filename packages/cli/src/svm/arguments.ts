export const SVM_USAGE = `Usage: svmface svm train [options] DATA [MODEL]
       svmface svm predict [-b 1] [-q] [--range FILE] DATA MODEL OUTPUT
       svmface svm grid [options] [--score SCORE] [--positive CLASS] DATA
       svmface svm reduce [--size N] [-q] MODEL OUT [DATA]
       svmface svm scale [-l LOW] [-u HIGH] [-y LOW HIGH] [-s FILE | -r FILE] DATA

DATA is in LIBSVM's format, or a table if it ends in .csv or .tsv.
MODEL is written in LIBSVM's format, or in svmface's own if it ends in .smo or needs that.

Options of train and grid. In grid, -c, -g, -n and -p take lists such as 1,10,100.
  -s TYPE     0 C-SVC (default), 1 nu-SVC, 2 one-class, 3 epsilon-SVR, 4 nu-SVR
  -t KERNEL   0 linear, 1 polynomial, 2 Gaussian (default), 3 sigmoid, 4 precomputed
  -d DEGREE   of the polynomial kernel (default 3)
  -g GAMMA    (default 1 / number of features)
  -r COEF0    of the polynomial and sigmoid kernels (default 0)
  -c COST     of C-SVC, epsilon-SVR and nu-SVR (default 1)
  -n NU       of nu-SVC, one-class and nu-SVR (default 0.5)
  -p EPSILON  of epsilon-SVR (default 0.1)
  -m MIB      cache size (default 100)
  -e GAP      stopping tolerance (default 0.001)
  -h 0|1      shrinking (default 1)
  -b 0|1      probabilities, for classifiers and regressions (default 0)
  -wi WEIGHT  multiplies the cost of class i, in C-SVC
  -v FOLDS    cross-validate, and write no model; in grid, the number of folds (default 5)
  -q          quiet
  --scale standard|range  scale each feature, now and at prediction
  --range FILE            scale by a range file of svm-scale
  --score SCORE           accuracy (default), balanced-accuracy, f1 or auc

For tables:
  --label COLUMN     the label column: its name, or its position from 0
  --words COLUMN,... columns that hold words, although these look like numbers
  --header yes|no    whether the first row holds names, where that is not clear
  --decimal .|,      the decimal mark, where that is not clear

  --jobs N    threads (default: one for each processor, if the job is large enough to gain)
  --force     replace a file that svmface did not write`;

export const TABLE_FLAGS = "--label|--words|--header|--decimal";

/** LIBSVM's flags have labels in their names (-w-1) and negative values, which argument parsers do not allow for. */
export class SvmArguments {
  readonly files: string[] = [];
  /** The words after each flag, in the order given. */
  readonly flags = new Map<string, string[]>();

  /**
   * @param usage The command's name and files, for an error.
   * @param numeric A pattern for the flags that take numbers.
   * @param textual One for those that take any word.
   */
  constructor(words: readonly string[], usage: string, numeric: string, textual: string) {
    const takesValue = new RegExp(`^(${numeric}|${textual})$`);
    const rest = words.flatMap((word) => /^(--\w+)=(.*)$/s.exec(word)?.slice(1) ?? word);
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
      if (!word.startsWith("-")) this.files.push(word);
      else if (word === "-q" || word === "--force") this.flags.set(word, []);
      else if (!takesValue.test(word)) throw new Error(`There is no option ${word}: see svmface svm --help.`);
      else if (!rest[0]) throw new Error(`The option ${word} needs a value.`);
      else this.flags.set(word, rest.splice(0, word === "-y" ? 2 : 1));
    }
    for (const flag of this.flags.keys()) if (new RegExp(`^(${numeric})$`).test(flag)) this.numbers(flag);
    const names = usage.split(" ").slice(1);
    if (
      this.files.length > names.length ||
      this.files.length < names.filter((name) => !name.startsWith("[")).length
    )
      throw new Error(`Expected svmface svm ${usage.replace(" ", " [options] ")}.`);
  }

  has(flag: string): boolean {
    return this.flags.has(flag);
  }

  text(flag: string): string | undefined {
    return this.flags.get(flag)?.[0];
  }

  /** The numbers between its commas. */
  numbers(flag: string): number[] | undefined {
    return this.flags
      .get(flag)
      ?.join()
      .split(",")
      .map((word) => this.toNumber(flag, word));
  }

  number(flag: string): number | undefined {
    const word = this.text(flag);
    return word === undefined ? undefined : this.toNumber(flag, word);
  }

  private toNumber(flag: string, word: string): number {
    if (word.trim() !== "" && Number.isFinite(Number(word))) return Number(word);
    throw new Error(`The option ${flag} needs a number, but has "${word}".`);
  }

  /** The choice that a flag's number stands for. */
  numbered<Choice>(flag: string, choices: readonly Choice[], fallback: number): Choice {
    const choice = choices[this.number(flag) ?? fallback];
    if (choice !== undefined) return choice;
    throw new Error(
      `The option ${flag} is ${this.text(flag)}, but must be a whole number from 0 to ${choices.length - 1}.`,
    );
  }

  oneOf<Choice extends string>(flag: string, choices: readonly Choice[]): Choice | undefined {
    const word = this.text(flag) as Choice | undefined;
    if (word === undefined || choices.includes(word)) return word;
    throw new Error(`The option ${flag} is "${word}", but must be one of: ${choices.join(" ")}`);
  }
}
