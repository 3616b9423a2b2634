import { fstatSync } from "node:fs";
import { appendFile, mkdir, realpath, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileError, identityOf, statOf } from "./files.js";
import { markTime } from "./signature.js";

/** The file that a path will name once its folders are made, with every link and `..` resolved. */
export function targetOf(path: string): Promise<string> {
  return realpath(path).catch(async () => {
    if (dirname(path) === path) return path;
    const joined = join(await targetOf(dirname(path)), basename(path));
    return realpath(joined).catch(() => joined);
  });
}

type Append = (data: string | Uint8Array) => Promise<void>;

/** How to add to the path, if it is a pipe, a device, or a file that the shell has opened for us. Those are never replaced. */
export async function streamAt(path: string): Promise<Append | undefined> {
  const existing = await statOf(path);
  if (!existing || existing.isDirectory()) return undefined;
  // Through the process's own stream, so that it and what is printed do not overwrite each other.
  const own = [1, 2].find((fd) => identityOf(fstatSync(fd, { bigint: true })) === identityOf(existing));
  if (own) {
    const stream = own === 1 ? process.stdout : process.stderr;
    return (data) =>
      new Promise((done, fail) => stream.write(data, (error) => (error ? fail(error) : done())));
  }
  if (!existing.isFile() || /^\/(dev|proc\/self)\/fd\//.test(path)) return (data) => appendFile(path, data);
  return undefined;
}

/** Has `write` make a draft beside the path, which then takes the path's place. If that fails, all is as it was. */
export async function writeThroughDraft(
  path: string,
  write: (draft: string, mode: number | undefined) => Promise<void>,
): Promise<void> {
  // Not write-file-atomic: it listens for signals while it writes, and can lose a Ctrl-C that comes then.
  const fail = (cause: unknown): never => {
    throw fileError("write", path, cause);
  };
  const target = await targetOf(path);
  const draft = `${target}.unfinished-${Math.floor(Math.random() * 2 ** 32)}`;
  const existing = await statOf(target);
  await mkdir(dirname(target), { recursive: true }).catch(fail);
  try {
    await write(draft, existing && Number(existing.mode));
    await rename(draft, target).catch(fail);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw error;
  }
}

/**
 * Writes a file whole or not at all, making its folder if need be. A pipe or a device, such as /dev/stdout, is appended to.
 * @throws Error of one sentence that names the file.
 */
export async function writeFileSafely(path: string, data: string | Uint8Array): Promise<void> {
  const fail = (cause: unknown): never => {
    throw fileError("write", path, cause);
  };
  const append = await streamAt(path);
  if (append) return append(data).catch(fail);
  await writeThroughDraft(path, async (draft, mode) => {
    await writeFile(draft, data, { flag: "wx", flush: true, mode }).catch(fail);
    // Where times cannot be set, the file is only harder to replace.
    await markTime(draft).catch(() => {});
  });
}
