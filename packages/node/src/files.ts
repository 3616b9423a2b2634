import { randomInt } from "node:crypto";
import { mkdir, readdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";

/** A failed file operation as one sentence, such as "Cannot read a.jpg: no such file or directory." */
export function fileError(action: string, path: string, cause: unknown): Error {
  const { errno = 0, code, message } = cause as NodeJS.ErrnoException;
  const reason = code === "EISDIR" ? "it is a folder" : (getSystemErrorMap().get(errno)?.[1] ?? message);
  const clause = reason
    .split("\n")[0]
    .replace(/\.$/, "")
    .replace(/^(The|This|An?) /, (word) => word.toLowerCase());
  return new Error(`Cannot ${action} ${path}: ${clause}.`, { cause });
}

/** Reads a file and parses it. Any failure becomes one sentence that names the file. */
export async function readAs<Result>(
  path: string,
  parse: (bytes: Buffer) => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await parse(await readFile(path));
  } catch (cause) {
    throw fileError("read", path, cause);
  }
}

/** Whether there is a folder at the path. */
export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() ?? false;

/** The paths of the files in a folder, sorted. Hidden files and other folders are left out. */
export async function listFiles(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((cause) => {
    throw fileError("read", folder, cause);
  });
  return entries
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith("."))
    .map(({ name }) => join(folder, name))
    .sort();
}

/** Writes a file whole or not at all, making its folder if need be. A pipe or a device, such as /dev/stdout, is just written to. */
export async function writeFileSafely(path: string, data: string | Uint8Array): Promise<void> {
  // Not write-file-atomic: it listens for signals while it writes, and can lose a Ctrl-C that comes then.
  const target = await realpath(path).catch(() => path);
  const draft = `${target}.${randomInt(2 ** 32)}`;
  try {
    const existing = await stat(target).catch(() => undefined);
    if (existing && !existing.isFile() && !existing.isDirectory()) return await writeFile(target, data);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(draft, data, { flag: "wx", flush: true, mode: existing?.mode });
    await rename(draft, target);
  } catch (cause) {
    await rm(draft, { force: true }).catch(() => {});
    throw fileError("write", path, cause);
  }
}

async function identity(path: string): Promise<string | undefined> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  return found && `${found.dev}:${found.ino}`;
}

/** @throws Error if an output is one of the inputs, by any name or link. */
export async function refuseToOverwrite(
  outputs: readonly string[],
  inputs: readonly string[],
): Promise<void> {
  const taken = new Set(await Promise.all(inputs.map(identity)));
  taken.delete(undefined);
  for (const output of outputs) {
    if (taken.has(await identity(output))) throw new Error(`Cannot write ${output}: it is also an input.`);
  }
}
