import { reportFailure, surviveClosedOutput } from "./terminal.js";

/**
 * Runs the `svmface` command, given the words after its name. A failure is printed, and sets the exit code.
 * @example
 * await main(["detect", "photo.jpg", "--json"]);
 */
export async function main(args: readonly string[]): Promise<void> {
  surviveClosedOutput();
  // Loading the other commands would take longer than many an SVM takes to train.
  const running =
    args[0] === "svm"
      ? import("./svm.js").then(({ runSvm }) => runSvm(args.slice(1)))
      : import("./program.js").then(({ runProgram }) => runProgram(args));
  await running.catch(reportFailure);
}
