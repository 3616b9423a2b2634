// A folder's pictures, with their labels and a model's suggestions.
import { join, resolve } from "node:path";
import { checkOptions, demand } from "@svmface/checks";
import { type DetectOptions, labelsOf, type Model } from "@svmface/detector";
import { DETECT_OPTIONS } from "@svmface/detector/internal";
import { editLabels, type LabelEditor } from "@svmface/node/internal";
import { type Folder, openFolder } from "./folder.js";
import { createPreviews, stampOf } from "./previews.js";
import type { Change, Overview, Picture, Renaming } from "./protocol.js";

export interface AnnotateOptions extends DetectOptions {
  /** The COCO file to edit. Default: labels.json in the folder, and the page offers any other COCO file there. */
  readonly labels?: string;
  /** Labels to offer, before those of the file and the models. */
  readonly names?: readonly string[];
  /** These suggest boxes on pictures that have not been labelled. Default: none. */
  readonly models?: readonly Model[];
  /** Whether to offer the pictures in the folders below it too. Default false. */
  readonly recursive?: boolean;
  /** Default: one that depends on the COCO file's path, so that an open page finds a restarted server; or any, if that is taken. */
  readonly port?: number;
  /** Told, in a sentence, of pictures that cannot be found, of folders that are passed over, and of other COCO files. */
  readonly onWarning?: (message: string) => void;
}

export type Album = Awaited<ReturnType<typeof openAlbum>>;

/** A path as one word of a command. */
function quote(path: string): string {
  if (/^[\w./:-]+$/.test(path)) return path;
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

/** The COCO files in a folder that list some of its pictures, but for `chosen`. */
async function findOtherFiles(folder: Folder, chosen: string) {
  const paths = new Set((await folder.pictures()).values());
  const found = [];
  for (const file of (await folder.jsonFiles()).filter((each) => each !== chosen)) {
    const editor = await editLabels(file).catch(() => undefined);
    const pictures = (await editor?.summarise())?.pictures.filter((path) => paths.has(path)).length;
    if (editor && pictures) found.push({ file, pictures, editor });
  }
  return found;
}

export async function openAlbum(path: string, options: AnnotateOptions) {
  checkOptions(options, ["labels", "names", "models", "recursive", "port", "onWarning", ...DETECT_OPTIONS]);
  const {
    labels = join(path, "labels.json"),
    names = [],
    models = [],
    recursive,
    port: _,
    onWarning,
    ...search
  } = options;
  const folder = await openFolder(path, recursive, onWarning);
  if (!/\.json$/i.test(labels)) throw new Error(`Cannot write ${labels}: end a COCO file's name in .json.`);
  const main = await editLabels(labels);
  const { missing, pictures: listed } = await main.summarise();
  if (missing.length > 0)
    onWarning?.(
      `${labels} lists pictures that cannot be found: ${missing.length} of them, such as ${JSON.stringify(missing[0])}. Their labels are kept.`,
    );
  const others = options.labels === undefined ? await findOtherFiles(folder, resolve(labels)) : [];
  for (const { file, pictures } of listed.length === 0 ? others : [])
    onWarning?.(`${file} already lists ${pictures} of these pictures. The page offers to edit it instead.`);
  const previewOf = createPreviews(models, search);
  /** What each label that was offered or renamed is called now; undefined once it is removed. */
  const aliases = new Map<string | undefined, string | undefined>(
    [...names, ...models.flatMap(labelsOf)].map((name) => [name, name]),
  );
  const current = (name?: string) => (aliases.has(name) ? aliases.get(name) : name);

  function labelsIn(file: string, editor: LabelEditor) {
    return {
      async overview(): Promise<Overview> {
        const summary = await editor.summarise();
        const listed = new Set(summary.pictures);
        const offered = [...names.map(current), ...summary.labels, ...aliases.values()];
        return {
          file,
          otherFiles: others
            .filter((each) => each.file !== file)
            .map(({ file, pictures }) => ({ file, pictures })),
          labels: [...new Set(offered)].filter((name) => name !== undefined),
          pictures: [...(await folder.pictures())].map(([name, path]) => ({
            name,
            listed: listed.has(path),
          })),
          command: `npx svmface train ${quote(file)} --out model.svmf`,
        };
      },
      async read(picture: string): Promise<Picture> {
        const { stamp, suggestions } = await previewOf(picture);
        const named = suggestions.map((box) => ({ ...box, label: current(box.label) }));
        return { ...(await editor.read(picture)), stamp, suggestions: named.filter(({ label }) => label) };
      },
      /** Returns the new revision. */
      async write(picture: string, { listed, boxes, revision, stamp }: Change): Promise<string> {
        demand(typeof listed === "boolean", "listed", listed, "true or false");
        if (stamp !== (await stampOf(picture))) throw new Error(`${picture} has changed since it was shown.`);
        return listed ? editor.write(picture, boxes, revision) : editor.remove(picture, String(revision));
      },
      remove: (picture: string) => editor.remove(picture),
      async rename({ from, to }: Renaming): Promise<void> {
        demand(to === undefined || (typeof to === "string" && to.trim() !== ""), "The label", to, "a name");
        await editor.renameLabel(from, to?.trim());
        for (const [name, alias] of aliases) if (alias === from) aliases.set(name, to?.trim());
      },
    };
  }

  const files = [{ file: resolve(labels), editor: main }, ...others];
  return {
    labels,
    find: folder.find,
    jpegOf: async (picture: string) => (await previewOf(picture)).jpeg,
    /** The labels in a COCO file, if it is one of this album's. */
    open(file = resolve(labels)) {
      const found = files.find((each) => each.file === file);
      return found && labelsIn(file, found.editor);
    },
  };
}
