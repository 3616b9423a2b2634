// The two large classifiers of §7.2.2 and §7.2.3. Both are Incremental Validating; only the source differs.
import { trainIncrementalValidating } from "@svmface/approx-train";
import { createRandom, type Examples, type Expansion, pickRows, type Rows, stackRows } from "@svmface/kernel";
import { buildRomdhaniCascade, setThresholds } from "@svmface/rsv-cascade/build";
import { createSolver } from "@svmface/smo";
import { cached } from "../thesis/cache.js";
import { kernelOf, labelled } from "../thesis/eyes.js";
import { randomWindows, readBackgrounds, readPhotos, SHAPE } from "./data.js";
import { TIGHT, trainingFaces } from "./faces.js";
import { createMiner } from "./mine.js";
import type { Recipe } from "./recipes.js";

const BUFFER = 12_000;
/** Each pass of the bootstrap has a new interim cascade, and scans as many photos as all before it, or at least this many. */
const FIRST_PHOTOS = 70;
const SUSPECTS_PER_PHOTO = 80;
/** The interim cascade hides what the classifier had right when the pass began. These show it if it forgets. */
const RANDOM_WINDOWS_PER_PHOTO = 60;

export const faceSolver = (changes?: Recipe["solver"]) =>
  createSolver({ kernel: kernelOf(1000), C: 20, cacheSize: 1024, ...changes });

/** Returns a function that deals the next rows, and starts again after the last. */
function dealer(rows: Rows): (count: number) => Rows {
  let next = 0;
  return (count) =>
    pickRows(
      rows,
      Array.from({ length: count }, () => next++ % rows.shape[0]),
    );
}

/** Trained on a million examples: the faces with ten LLN samples each, and random windows. */
export const plainSvm = () =>
  cached("plain-svm", async () => {
    const faces = await trainingFaces(TIGHT, 10);
    const examples = labelled(faces, randomWindows(await readBackgrounds(), 500_000, 1));
    return trainIncrementalValidating(examples, { solver: faceSolver(), bufferSize: BUFFER });
  });

/** Trains on the faces and on its own mistakes in whole photos. `windows` counts those that it scanned. */
async function bootstrap(recipe: Recipe) {
  const nextFaces = dealer(await recipe.faces("training"));
  const backgrounds = await readBackgrounds();
  const photos = [...backgrounds, ...(await readPhotos("scenes"))];
  const order = createRandom(1).permutation(photos.length);
  let [visited, windows] = [0, 0];

  async function* source(current?: Expansion): AsyncGenerator<Examples> {
    if (!current) return yield labelled(nextFaces(BUFFER / 2), randomWindows(backgrounds, BUFFER / 2, 1));
    // The SVM takes 100 µs for a window. A small cascade in its likeness picks out the few that are worth that.
    const interim = await buildRomdhaniCascade(current, { exits: [4, 8, 16, 32, 64], shape: SHAPE });
    const mine = createMiner(
      setThresholds(interim, nextFaces(2000), { recall: 0.9 }),
      recipe,
      SUSPECTS_PER_PHOTO,
    );
    for (const end = visited + Math.max(FIRST_PHOTOS, visited); visited < end; ) {
      const { suspects, windows: scanned } = mine(photos[order[visited++ % photos.length]]);
      windows += scanned;
      const background = backgrounds[visited % backgrounds.length];
      const ordinary = randomWindows([background], RANDOM_WINDOWS_PER_PHOTO, visited);
      yield labelled(nextFaces(recipe.facesPerPhoto), stackRows([ordinary, ...suspects]));
    }
    console.error(
      `${visited} photos, ${windows} windows; the pass began with ${current.weights.length} vectors.`,
    );
  }

  // The margin (§5.2.5) also takes in near misses, which fills the buffer in one visit to each photo or so.
  const options = { solver: faceSolver(recipe.solver), bufferSize: BUFFER, margin: 0.5, maxRounds: 60 };
  const svm = await trainIncrementalValidating(source, options);
  return { ...svm, windows };
}

export const bootstrappedSvm = (recipe: Recipe) => cached(`${recipe.id}-svm`, () => bootstrap(recipe));
