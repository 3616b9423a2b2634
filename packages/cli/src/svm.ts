import { SVM_USAGE } from "./svm/arguments.js";
import { grid } from "./svm/grid.js";
import { predict } from "./svm/predict.js";
import { reduce } from "./svm/reduce.js";
import { scale } from "./svm/scale.js";
import { train } from "./svm/train.js";
import { print } from "./terminal.js";

const COMMANDS = new Map([
  ["train", train],
  ["predict", predict],
  ["grid", grid],
  ["reduce", reduce],
  ["scale", scale],
]);

/**
 * Runs `svmface svm`, given the words after it.
 * @throws Error with a message of one sentence.
 */
export async function runSvm(args: readonly string[]): Promise<void> {
  const [name, ...words] = args;
  if (args.includes("--help") || name === "-h") return print(SVM_USAGE.split("\n"));
  const command = COMMANDS.get(name);
  if (!command) throw new Error(`Expected svm ${[...COMMANDS.keys()].join("|")}: see svmface svm --help.`);
  await command(words);
}
