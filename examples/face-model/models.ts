// The two face models differ only in their data.
import { type FaceSet, type Folders, SETS, withIbugNoses } from "./data.js";

const { tiles, scenes, backgrounds, masks, wider, fairFace, openImages } = SETS;

const SETS_OF = {
  face: [tiles, scenes, backgrounds, masks, wider, fairFace, openImages].map(withIbugNoses),
  // It has no landmarks that people placed, so it needs YuNet's best.
  "face-open": [SETS.fairFaceAmongOpenImages, SETS.openImagesFromClose],
};

export type Name = keyof typeof SETS_OF;

/** The command line of the scripts in this folder: NAME [DATA [FETCHED [WORKERS]]]. */
export function recipeArguments() {
  const [name = "face", data = "../shared/data", fetched = "../fetched", workers] = process.argv.slice(2);
  if (!Object.hasOwn(SETS_OF, name)) throw new Error(`The model is ${name}, but must be face or face-open.`);
  return { name: name as Name, folders: { data, fetched }, workers: workers ? Number(workers) : undefined };
}

export async function readSets(name: Name, folders: Folders) {
  const sets: FaceSet[] = await Promise.all(SETS_OF[name].map((read) => read(folders)));
  return {
    training: sets.flatMap(({ training }) => training),
    forGradients: sets.flatMap(({ training, forGradients = training }) => forGradients),
    heldBack: sets.flatMap(({ heldBack = [] }) => heldBack),
  };
}
