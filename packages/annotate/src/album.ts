// A folder's pictures, with their labels and a model's suggestions.
import { realpath } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { createDetector, type DetectOptions, type Model } from "@svmface/detector";
import { listImages, readImage } from "@svmface/node";
import { type EditedBox, editLabels, encodeImage, type PictureLabels } from "@svmface/node/internal";

export interface AnnotateOptions extends DetectOptions {
  /** The COCO file to edit. Default: labels.json in the folder. */
  readonly labels?: string;
  /** Labels to offer, before those of the file and the models. */
  readonly names?: readonly string[];
  /** These suggest boxes on pictures that have not been labelled. Default: none. */
  readonly models?: readonly Model[];
  /** Whether to offer the pictures in the folders below it too. Default false. */
  readonly recursive?: boolean;
  /** Default: any free one. */
  readonly port?: number;
  /** Told, in a sentence, if the file lists pictures that cannot be found. */
  readonly onWarning?: (message: string) => void;
}

export interface Overview {
  readonly labels: readonly string[];
  readonly pictures: readonly { readonly name: string; readonly listed: boolean }[];
}

export interface Change {
  readonly boxes: readonly EditedBox[];
  readonly revision: string;
}

export type Album = Awaited<ReturnType<typeof openAlbum>>;

/** Enough for the picture on show and its neighbours. */
const KEPT_PREVIEWS = 4;

export async function openAlbum(folder: string, options: AnnotateOptions) {
  const { labels = join(folder, "labels.json"), names = [], models = [] } = options;
  const listing = await listImages(folder, { recursive: options.recursive, onWarning: options.onWarning });
  const root = join(await realpath(folder), sep);
  const isInside = async (path: string) => (await realpath(path).catch(() => "")).startsWith(root);
  const inside = await Promise.all(listing.map(isInside));
  const paths = listing.filter((_, i) => inside[i]);
  if (paths.length === 0)
    throw new Error(`There is no image in ${folder}; links that lead out of it do not count.`);
  if (!/\.json$/i.test(labels)) throw new Error(`Cannot write ${labels}: end a COCO file's name in .json.`);
  const editor = await editLabels(labels);
  const { missing } = await editor.summarise();
  if (missing.length > 0)
    options.onWarning?.(
      `${labels} lists pictures that cannot be found: ${missing.length} of them, such as ${JSON.stringify(missing[0])}. Their labels are kept.`,
    );
  const detector = createDetector(models);
  const byName = new Map(paths.map((path) => [relative(folder, path), path]));
  const previews = new Map<string, ReturnType<typeof makePreview>>();

  // The browser gets the pixels that training will see, whatever the file's format and orientation.
  async function makePreview(path: string) {
    const image = await readImage(path);
    const { minSize, maxSize, threshold, maxRoll } = options;
    const found = models.length > 0 ? detector.detect(image, { minSize, maxSize, threshold, maxRoll }) : [];
    const suggestions = found.map(
      ({ x, y, width, height, label }): EditedBox => ({ x, y, width, height, label }),
    );
    return { suggestions, jpeg: await encodeImage("preview.jpg", image, []) };
  }

  function previewOf(path: string) {
    const preview = previews.get(path) ?? makePreview(path);
    previews.delete(path);
    previews.set(path, preview);
    for (const oldest of [...previews.keys()].slice(0, -KEPT_PREVIEWS)) previews.delete(oldest);
    return preview;
  }

  return {
    labels,
    /** The path of the picture with this name, if the folder has it. */
    async find(name: string): Promise<string | undefined> {
      const path = byName.get(name);
      return path && (await isInside(path)) ? path : undefined;
    },
    async overview(): Promise<Overview> {
      const summary = await editor.summarise();
      const listed = new Set(summary.pictures);
      const offered = [...new Set([...names, ...summary.labels, ...models.map(({ label }) => label)])];
      return {
        labels: offered.length > 0 ? offered : ["object"],
        pictures: paths.map((path) => ({ name: relative(folder, path), listed: listed.has(resolve(path)) })),
      };
    },
    jpegOf: async (path: string) => (await previewOf(path)).jpeg,
    async read(path: string): Promise<PictureLabels> {
      const known = await editor.read(path);
      return known.listed ? known : { ...known, boxes: (await previewOf(path)).suggestions };
    },
    write: (path: string, { boxes, revision }: Change) => editor.write(path, boxes, revision),
  };
}
