// Each data set as { vectors, labels }, and as the files that the peers read.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRandom, rowOf, toRows, wrapRows } from "@svmface/kernel";
import { formatLibsvmData, parseLibsvmData } from "@svmface/smo";
import sharp from "sharp";
import { shared } from "../../packages/tooling/needs.js";

const folder = mkdtempSync(join(tmpdir(), "svm-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const scratch = (name) => join(folder, name);

async function cbcl(part) {
  const read = (kind) =>
    sharp(shared(`data/cbcl/${part}-${kind}.png`))
      .toColourspace("b-w")
      .raw()
      .toBuffer();
  const [faces, others] = await Promise.all([read("faces"), read("non-faces")]);
  const vectors = wrapRows(new Uint8Array(Buffer.concat([faces, others])), 361);
  return {
    vectors,
    labels: Array.from({ length: vectors.shape[0] }, (_, i) => (i < faces.length / 361 ? 1 : -1)),
  };
}

/** Each patch at mean 0 and deviation 1, to six digits as in a text file. */
function standardise({ vectors, labels }) {
  const real = wrapRows(new Float64Array(vectors.data), 361);
  for (const i of labels.keys()) {
    const row = rowOf(real, i);
    const mean = row.reduce((sum, x) => sum + x) / 361;
    const deviation = Math.sqrt(row.reduce((sum, x) => sum + (x - mean) ** 2, 0) / 361) || 1;
    row.set(row.map((x) => Math.round((1e5 * (x - mean)) / deviation) / 1e5));
  }
  return { vectors: real, labels };
}

/** Made-up documents of unit length: up to 60 words of 50,000 by Zipf's law, some of which depend on the class. */
function documents(rows, seed) {
  const random = createRandom(seed);
  const lines = Array.from({ length: rows }, (_, i) => {
    const word = () => Math.floor(49_999 ** random.uniform()) + (random.uniform() < 0.3 ? i % 2 : 0);
    const words = [...new Set(Array.from({ length: 60 }, word))].sort((a, b) => a - b);
    return `${i % 2} ${words.map((index) => `${index}:${(words.length ** -0.5).toFixed(5)}`).join(" ")}`;
  });
  return parseLibsvmData(lines.join("\n"), { columns: 50_000 });
}

/** Twenty overlapping clouds in 16 dimensions. */
function twenty(rows, seed) {
  const [centring, random] = [createRandom(0), createRandom(seed)];
  const centres = Array.from({ length: 20 }, () => Array.from({ length: 16 }, centring.normal));
  const labels = Array.from({ length: rows }, () => random.below(20));
  return {
    vectors: toRows(
      labels.map((label) => centres[label].map((x) => Math.round(1e4 * (x + 1.3 * random.normal())) / 1e4)),
    ),
    labels,
  };
}

const MAKERS = {
  cbcl: () => cbcl("train"),
  "cbcl.t": () => cbcl("test"),
  real: async () => standardise(await cbcl("train")),
  "real.t": async () => standardise(await cbcl("test")),
  sparse: () => documents(20_000, 1),
  "sparse.t": () => documents(5000, 2),
  twenty: () => twenty(3000, 1),
  "twenty.t": () => twenty(5000, 2),
};

export function save(name, data) {
  writeFileSync(scratch(name), formatLibsvmData(data));
  return { ...data, path: scratch(name) };
}

export async function load(name) {
  if (!MAKERS[name]) {
    const path = shared(`data/libsvm/${name}`);
    return {
      ...parseLibsvmData(readFileSync(path), { columns: /^a\da/.test(name) ? 123 : undefined }),
      path,
    };
  }
  return save(name, await MAKERS[name]());
}

export const toArrays = (vectors) => {
  const rows = toRows(vectors);
  return Array.from({ length: rows.shape[0] }, (_, i) => Array.from(rowOf(rows, i)));
};
