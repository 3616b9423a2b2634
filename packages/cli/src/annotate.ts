import { Command } from "commander";
import {
  detectOptionsOf,
  repeated,
  type SearchArguments,
  wholeNumberIn,
  withSearchOptions,
} from "./arguments.js";
import { recursiveOption } from "./files.js";
import { wholeModelsOf } from "./models.js";
import { note, print, warn } from "./terminal.js";

interface AnnotateArguments extends SearchArguments {
  readonly out?: string;
  readonly label?: string[];
  readonly port?: number;
  readonly recursive?: boolean;
  readonly open: boolean;
}

async function annotate(folder: string, args: AnnotateArguments): Promise<void> {
  const { serveAnnotator } = await import("@svmface/annotate");
  const { url, labels } = await serveAnnotator(folder, {
    ...detectOptionsOf(args),
    models: await wholeModelsOf({ model: args.model ?? [] }),
    labels: args.out,
    names: args.label,
    port: args.port,
    recursive: args.recursive,
    onWarning: warn,
  });
  print(url);
  note(`Every change is saved to ${labels}, which svmface train reads. Ctrl-C stops.`);
  if (!args.open) return;
  const { default: open } = await import("open");
  await open(url).catch(() => warn("No browser could be started: open the address yourself."));
}

export const annotateCommand = (): Command =>
  withSearchOptions(new Command("annotate"), "no suggestions")
    .description("draw labelled boxes on images, in your browser")
    .argument("<folder>", "the images")
    .option("--out <file>", "the COCO file to make or to edit (default: labels.json in the folder)")
    .option("--label <name>", "a label to offer; the first is for new boxes", repeated)
    .option(
      "--port <number>",
      "where to listen (default: the same port each time for a label file)",
      wholeNumberIn(1024, 65535),
    )
    .option("--no-open", "print the address, but start no browser")
    .addOption(recursiveOption())
    .action(annotate);
