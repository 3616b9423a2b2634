import { Command } from "commander";
import { annotateCommand } from "./annotate.js";
import { detectCommand } from "./detect.js";
import { evalCommand } from "./eval.js";
import { printable, reportFailure, surviveClosedOutput } from "./terminal.js";
import { trainCommand } from "./train.js";
import { workerCommand } from "./worker.js";

/** Runs the `svmface` command, given the words after its name. A failure is printed, and sets the exit code. */
export async function main(args: readonly string[]): Promise<void> {
  surviveClosedOutput();
  const program = new Command("svmface")
    .description("Kernel SVMs, and SVM-cascade object detection")
    .enablePositionalOptions()
    .addCommand(detectCommand())
    .addCommand(annotateCommand())
    .addCommand(trainCommand())
    .addCommand(evalCommand())
    .addCommand(workerCommand());
  // LIBSVM's flags, such as -w-1, have a grammar of their own.
  program
    .command("svm")
    .description("train an SVM or predict with one, as LIBSVM does")
    .argument("[words...]")
    .helpOption(false)
    .allowUnknownOption()
    .passThroughOptions()
    .action(async (words) => (await import("./svm.js")).runSvm(words));
  // Commander repeats the word that it refuses.
  const outputError = (text: string, write: (text: string) => void) =>
    write(text.replace(/[^\n]+/g, printable));
  for (const command of [program, ...program.commands]) command.configureOutput({ outputError });
  await program.parseAsync(args, { from: "user" }).catch(reportFailure);
}
