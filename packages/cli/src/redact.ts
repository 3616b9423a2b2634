import type { CoverOptions } from "@svmface/edit";
import { COVER_STYLES } from "@svmface/edit/internal";
import {
  checkOutputs,
  type RedactedFile,
  type RedactResult,
  redactFiles,
  renderRedactionReport,
  writeFileSafely,
} from "@svmface/node";
import { isVideo } from "@svmface/node/internal";
import { Command, Option } from "commander";
import {
  detectOptionsOf,
  forceOption,
  numberIn,
  type SearchArguments,
  withSearchOptions,
} from "./arguments.js";
import { type ExecutorArguments, withExecutor, withExecutorOptions } from "./executor.js";
import { checkReportName, type FileArguments, findInputs, outputsFor, recursiveOption } from "./files.js";
import { modelFilesOf, modelsOf } from "./models.js";
import { createStatus } from "./status.js";
import { print, reportFailure } from "./terminal.js";

interface RedactArguments extends SearchArguments, ExecutorArguments, FileArguments, CoverOptions {
  readonly out: string;
  readonly report?: string;
}

function describe({ output, frames }: RedactedFile): string {
  if (!isVideo(output))
    return `${output}: ${frames[0].covered.length} covered, ${frames[0].doubtful.length} doubtful`;
  const found = frames.filter(({ covered }) => covered.length > 0).length;
  return `${output}: ${frames.length} frames, with something to cover found in ${found}`;
}

async function redact(paths: string[], args: RedactArguments): Promise<void> {
  const { style, margin, report, force } = args;
  checkReportName(report);
  const models = await modelsOf(args);
  const found = await findInputs(paths, args, true);
  const files = found.map(({ file }) => file);
  const outputs = await outputsFor(found, args.out);
  const inputs = [...files, ...modelFilesOf(args)];
  await checkOutputs(outputs, { kind: "redacted copy", inputs, force });
  if (report !== undefined) await checkOutputs([report], { kind: "report", inputs, force });

  const status = createStatus();
  const results: RedactResult[] = [];
  await withExecutor(args, async (executor) => {
    const work = { outputs, force, executor, onProgress: status.show, onWarning: status.warn };
    for await (const result of redactFiles(models, files, {
      ...detectOptionsOf(args),
      style,
      margin,
      ...work,
    })) {
      status.clear();
      if ("error" in result) reportFailure(result.error);
      else print(describe(result));
      if (report !== undefined) results.push(result);
    }
  });
  if (report !== undefined) await writeFileSafely(report, await renderRedactionReport(results));
}

export const redactCommand = (): Command =>
  withExecutorOptions(withSearchOptions(new Command("redact")))
    .description("hide the faces in photos and videos; some are missed, so check the copies")
    .argument("<files...>", "images, videos, or folders of them")
    .requiredOption("--out <path>", "write the copy to this file, or the copies into this folder")
    .addOption(new Option("--style <style>", "how to hide a face (default: blur)").choices(COVER_STYLES))
    .option(
      "--margin <share>",
      "how far a cover reaches past each side of a face (default: 0.3)",
      numberIn(0, 10),
    )
    .option("--report <file>", "write one HTML page that shows each copy and its doubtful places")
    .addOption(recursiveOption())
    .addOption(forceOption())
    .action(redact);
