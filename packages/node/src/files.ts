import type { BigIntStats } from "node:fs";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { extname, join } from "node:path";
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

/** The paths of what is directly in a folder, sorted. Hidden entries, and those that a Mac adds to an archive, are left out. */
export async function listFolder(folder: string): Promise<{ files: string[]; folders: string[] }> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((cause) => {
    throw fileError("read", folder, cause);
  });
  const [files, folders]: string[][] = [[], []];
  for (const entry of entries.filter(({ name }) => !name.startsWith(".") && name !== "__MACOSX")) {
    const path = join(folder, entry.name);
    (entry.isDirectory() || (entry.isSymbolicLink() && (await isFolder(path))) ? folders : files).push(path);
  }
  return { files: files.sort(), folders: folders.sort() };
}

export const listFiles = async (folder: string): Promise<string[]> => (await listFolder(folder)).files;

/** A folder and all those below it, the nearest first, each with its files. One that links lead to is listed once. */
export async function listTree(root: string): Promise<{ folder: string; files: string[] }[]> {
  const [tree, seen, waiting] = [[] as { folder: string; files: string[] }[], new Set<string>(), [root]];
  for (const folder of waiting) {
    const { files, folders } = await listFolder(folder);
    const real = await realpath(folder);
    if (seen.has(real)) continue;
    seen.add(real);
    tree.push({ folder, files });
    for (const each of folders) waiting.push(each);
  }
  return tree;
}

export const extensionOf = (path: string): string => extname(path).toLowerCase();
