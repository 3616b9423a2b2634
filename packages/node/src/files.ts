import type { BigIntStats } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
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

/** What is at the path, if anything. */
export const statOf = (path: string): Promise<BigIntStats | undefined> =>
  stat(path, { bigint: true }).catch(() => undefined);

/** The same for every name and link of one file. */
export const identityOf = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

/** Whether there is a folder at the path. */
export const isFolder = async (path: string): Promise<boolean> =>
  (await statOf(path))?.isDirectory() ?? false;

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
