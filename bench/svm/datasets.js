// Each data set as { vectors, labels }, and as the files that the peers read.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRandom, rowOf, toRows, wrapRows } from "@svmface/kernel";
import { pickVectors, range } from "@svmface/kernel/internal";
import { formatLibsvmData, parseLibsvmData } from "@svmface/smo";
import { parseCsvData } from "@svmface/smo/csv";
import { describeColumns } from "@svmface/smo/internal";
import sharp from "sharp";
import { shared } from "../../packages/tooling/needs.js";

const folder = mkdtempSync(join(tmpdir(), "svm-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const TIMES = Number(process.env.TIMES ?? 1);

const ROWS_PER_WRITE = 10_000;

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
export function documents(rows, seed) {
  const random = createRandom(seed);
  const starts = new Int32Array(rows + 1);
  const [indices, values] = [new Int32Array(rows * 60), new Float32Array(rows * 60)];
  const words = new Int32Array(60);
  for (let i = 0, filled = 0; i < rows; starts[++i] = filled) {
    for (let k = 0; k < 60; k++)
      words[k] = Math.floor(49_999 ** random.uniform()) - 1 + (random.uniform() < 0.3 ? i % 2 : 0);
    words.sort();
    for (let k = 0; k < 60; k++) if (words[k] !== words[k - 1]) indices[filled++] = words[k];
    values.fill((filled - starts[i]) ** -0.5, starts[i], filled);
  }
  const [filled, labels] = [starts[rows], Array.from({ length: rows }, (_, i) => i % 2)];
  return {
    vectors: {
      shape: [rows, 50_000],
      starts,
      indices: indices.subarray(0, filled),
      values: values.subarray(0, filled),
    },
    labels,
  };
}

function clouds(count, columns, spread, labels, random) {
  const centring = createRandom(0);
  const centres = Array.from({ length: count }, () => Array.from({ length: columns }, centring.normal));
  const near = (x) => Math.round(1e4 * (x + spread * random.normal())) / 1e4;
  return { vectors: toRows(labels.map((label) => centres[label].map(near))), labels };
}

/** Twenty overlapping clouds in 16 dimensions. */
function twenty(rows, seed) {
  const random = createRandom(seed);
  return clouds(
    20,
    16,
    1.3,
    Array.from({ length: rows }, () => random.below(20)),
    random,
  );
}

/** Small clouds in 8 dimensions. */
export const manyClasses = (count, rows, seed) =>
  clouds(
    count,
    8,
    0.3,
    Array.from({ length: rows }, (_, i) => i % count),
    createRandom(seed),
  );

const slice = ({ vectors, labels }, start, end) => ({
  vectors: pickVectors(vectors, range(start, end)),
  labels: labels.slice(start, end),
});

/** A table with each column at mean 0 and deviation 1, and with numbers for labels. */
function table(name, label) {
  const { vectors, labels } = parseCsvData(readFileSync(shared(`data/tables/${name}.csv`)), { label });
  const { means, variances } = describeColumns(vectors);
  const { length } = means;
  const data = vectors.data.map(
    (x, k) => Math.round((1e5 * (x - means[k % length])) / Math.sqrt(variances[k % length])) / 1e5,
  );
  return {
    vectors: wrapRows(data, length),
    labels: labels.map((each) => (typeof each === "string" ? each.charCodeAt(0) : each)),
  };
}

const sms = () => parseLibsvmData(readFileSync(shared("data/libsvm/sms")));

const MAKERS = {
  cbcl: () => cbcl("train"),
  "cbcl.t": () => cbcl("test"),
  real: async () => standardise(await cbcl("train")),
  "real.t": async () => standardise(await cbcl("test")),
  sparse: () => documents(20_000, 1),
  "sparse.t": () => documents(5000, 2),
  texts: () => slice(sms(), 0, 4500),
  "texts.t": () => slice(sms(), 4500, sms().labels.length),
  letter: () => slice(table("letter", "letter"), 0, 16_000),
  "letter.t": () => slice(table("letter", "letter"), 16_000, 20_000),
  letter1500: () => slice(table("letter", "letter"), 0, 1500),
  wine: () => table("white-wine", "quality"),
  twenty: () => twenty(3000, 1),
  "twenty.t": () => twenty(5000, 2),
};

export function save(name, data) {
  // In parts, as the text of the largest sets would pass the longest string.
  const { length } = data.labels;
  for (let start = 0; start < length; start += ROWS_PER_WRITE) {
    const text = formatLibsvmData(slice(data, start, Math.min(length, start + ROWS_PER_WRITE)));
    writeFileSync(scratch(name), text, { flag: start === 0 ? "w" : "a" });
  }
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

/** So many copies of the data. Each value in a copy is changed by a few percent, unless `exact`. */
export async function loadCopies(name, times = TIMES, exact = false) {
  const data = await load(name);
  if (times === 1) return data;
  const { length } = data.labels;
  const rows = range(0, times * length).map((row) => row % length);
  const copies = pickVectors(data.vectors, rows);
  const random = createRandom(3);
  const vary = (values) =>
    Float64Array.from(values, (x) => Math.round(1e4 * x * (1 + 0.05 * random.normal())) / 1e4);
  const varied = () =>
    copies.data ? wrapRows(vary(copies.data), copies.shape[1]) : { ...copies, values: vary(copies.values) };
  return save(`${name}-copies`, {
    vectors: exact ? copies : varied(),
    labels: Array.from(rows, (row) => data.labels[row]),
  });
}

export const toArrays = (vectors) => {
  const rows = toRows(vectors);
  return Array.from({ length: rows.shape[0] }, (_, i) => Array.from(rowOf(rows, i)));
};
