// The files that the server may touch: a folder's own, and none that a link leads out to.
import { realpath } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { listImages } from "@svmface/node";
import { listWhere } from "@svmface/node/internal";

export type Folder = Awaited<ReturnType<typeof openFolder>>;

const naturally = /* @__PURE__ */ new Intl.Collator("en", { numeric: true });

export async function openFolder(folder: string, recursive?: boolean, onWarning?: (message: string) => void) {
  const listing = await listImages(folder, { recursive, onWarning });
  const root = join(await realpath(folder), sep);
  const isInside = async (path: string) => (await realpath(path).catch(() => "")).startsWith(root);

  async function byName(paths: readonly string[]): Promise<Map<string, string>> {
    const inside = await Promise.all(paths.map(isInside));
    const own = paths.filter((_, i) => inside[i]).sort(naturally.compare);
    return new Map(own.map((path) => [relative(folder, path), resolve(path)]));
  }

  const known = await byName(listing);
  if (known.size === 0)
    throw new Error(`There is no image in ${folder}; links that lead out of it do not count.`);

  /** The absolute path of each picture that is there now, by its name, in natural order. */
  async function pictures(): Promise<Map<string, string>> {
    const present = await byName(await listImages(folder, { recursive }));
    for (const [name, path] of present) known.set(name, path);
    return present;
  }

  return {
    pictures,
    /** The path of the picture with this name, if the folder has it. */
    async find(name: string): Promise<string | undefined> {
      const path = known.get(name) ?? (await pictures()).get(name);
      return path && (await isInside(path)) ? path : undefined;
    },
    async jsonFiles(): Promise<string[]> {
      return [...(await byName(await listWhere(folder, async (path) => /\.json$/i.test(path), {}))).values()];
    },
  };
}
