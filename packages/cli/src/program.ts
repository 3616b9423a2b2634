import { Command } from "commander";
import { annotateCommand } from "./annotate.js";
import { calibrateCommand } from "./calibrate.js";
import { cropCommand } from "./crop.js";
import { detectCommand } from "./detect.js";
import { evalCommand } from "./eval.js";
import { redactCommand } from "./redact.js";
import { printable } from "./terminal.js";
import { trainCommand } from "./train.js";
import { workerCommand } from "./worker.js";

/** Runs any command but `svm`. */
export async function runProgram(args: readonly string[]): Promise<void> {
  const program = new Command("svmface")
    .description("Kernel SVMs, and SVM-cascade object detection")
    .enablePositionalOptions()
    .addCommand(detectCommand())
    .addCommand(redactCommand())
    .addCommand(cropCommand())
    .addCommand(annotateCommand())
    .addCommand(trainCommand())
    .addCommand(evalCommand())
    .addCommand(calibrateCommand())
    .addCommand(workerCommand());
  // index.ts runs this one itself, since LIBSVM's flags, such as -w-1, have a grammar of their own.
  program.command("svm").description("train, run, tune or shrink an SVM, with LIBSVM's flags and files");
  // Commander repeats the word that it refuses.
  const outputError = (text: string, write: (text: string) => void) =>
    write(text.replace(/[^\n]+/g, printable));
  for (const command of [program, ...program.commands]) command.configureOutput({ outputError });
  await program.parseAsync(args, { from: "user" });
}
