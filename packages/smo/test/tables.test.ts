import { readFileSync } from "node:fs";
import { rowOf } from "@svmface/kernel";
import {
  calibrate,
  crossValidate,
  decodeSvm,
  encodeSvm,
  formatLibsvmModel,
  parseLibsvmModel,
  predict,
  trainSvm,
} from "@svmface/smo";
import { parseCsvData } from "@svmface/smo/csv";
import { expect, test } from "vitest";
import { needsShared } from "../../tooling/needs.js";

const rowsOf = ({ vectors }) => Array.from({ length: vectors.shape[0] }, (_, i) => [...rowOf(vectors, i)]);
const read = (text, options) => rowsOf(parseCsvData(text, options));

const EXPECTED = [
  [
    [0.5, 0, -2],
    [0, 30, 0],
  ],
  [1, -1],
];
const CLEAN = "a,b,c,label\n0.5,0,-2,1\n0,30,0,-1\n";

test.for([
  [CLEAN],
  [Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  [Buffer.from(`\uFEFF${CLEAN}`, "utf16le").swap16()],
  ['\uFEFF"Class";a;b;c\r\n+1;0,5;0;-2\r\n;;;\r\n-1,0; 0 ;30;0\r\n'],
  [",0,1,2,y\n0,0.5,0,-2,1\n1,0,30,0,-1\n"],
  ["Unnamed: 0,a,b,c,y\n0,0.5,0,−2,1\n1,0,30,0,-1\n"],
  ["0.5\t0\t-2\t1\n0\t30\t0\t-1", { label: -1 }],
  ["0,1,2,3\n0.5,0,-2,1\n0,30,0,-1", { label: -1 }],
  ["a,kind,b,c\n0.5,1,0,-2\n0,-1,30,0", { label: "kind" }],
  ["# made by hand\r\na,b,c,y\r\n0.5,0,-2,1\n# a pause\n0,30,0,-1\r"],
  [`sep=,\r\n${CLEAN}`],
  ["sep=;\na;b;c;label\n0,5;0;-2;1\n0;30;0;-1"],
  ["a,b,c,label,\n0.5,0,-2,1\n0,30,0,-1\n"],
  ["a,b,c,label\n0.5,0,-2,1,,\n0,30,0,-1,,\n"],
  [`Measurements,,,\n,,,\n${CLEAN}`],
  ['a,b,c,label\n"0,5",0,-2,1\n0,30,0,-1\n'],
])("a CSV reads the same however it was saved: %j", ([text, options]) => {
  const data = parseCsvData(text, options);
  expect([rowsOf(data), data.labels]).toEqual(EXPECTED);
});

test.for([
  ["n;m;label\n950;0,5;a\n1.200;1;b", {}],
  ["n;m;label\n950;0,5;a\n1 200;1;b", {}],
  ['n,m,label\n950,0.5,a\n"1,200",1,b', {}],
  ["n;m;label\n950;1;a\n1.200;1;b", { decimal: "," }],
])("thousands are read where the decimal mark is known: %j", ([text, options]) => {
  expect(read(text, options).map(([n]) => n)).toEqual([950, 1200]);
});

test("the only column of words holds the labels", () => {
  for (const header of ["", "kind,size\n"]) {
    const data = parseCsvData(`${header}cat,1\n"dog, big",2`);
    expect([rowsOf(data), data.labels]).toEqual([
      [[1], [2]],
      ["cat", "dog, big"],
    ]);
  }
  expect(parseCsvData("x,y,side\n1,2,left\n3,4,right").labelColumn).toBe("side");
});

test("rows that start with # are kept if they are shaped like the others", () => {
  expect(parseCsvData("label,rooms\n# 1,2\n# 2,3\n# a comment\nother,1").labels).toEqual([
    "# 1",
    "# 2",
    "other",
  ]);
});

const SPECTRA = "0.1,0.8,0.7,a\n1.2,0.4,0.4,b\n0.6,0.7,0.1,a\n1.0,0.8,0.4,b\n";

test("a header of numbers is told from an example, or the reader asks", () => {
  expect(parseCsvData(`400,450,500,variety\n${SPECTRA}`).featureNames).toEqual(["400", "450", "500"]);
  expect(parseCsvData(`500,450,400,variety\n${SPECTRA}`).labels).toHaveLength(4);
  expect(parseCsvData(SPECTRA).labels).toHaveLength(4);
  const rare = `0.5,0.6,0.2,c\n${SPECTRA}`;
  expect(() => parseCsvData(rare)).toThrow("not clear whether the CSV's first row is a header");
  expect(parseCsvData(rare, { header: false }).labels).toHaveLength(5);
});

test.for([
  ["1,2\n3,4", "not clear which column"],
  ["x,y,group\n1,2,0\n2,3,1", "not clear which column"],
  ["a,label\n1,x\n2,", "where a label should be"],
  ["a,label\n1,1\n2,NA\n3,0", "where a label should be"],
  ["a,label\n1,x\n\n2,y,3", "Row 4 of the CSV has 3 cells"],
  ["a,b,label\n1,2,x\n2,y", "Row 3 of the CSV has 2 cells"],
  ["a;label\n1.5;x\n2,000;y", '"2,000"'],
  ["a;label\n950;x\n1.200;y", "ambiguous"],
  ["a\tlabel\n950\tx\n1.200\ty", "ambiguous"],
  ['a,label\n950,x\n"1,200",y', "ambiguous"],
  ["a,label\n#DIV/0!,x\n2,y", "#DIV/0!"],
  ["a,label\n$5,x\n$12,y", '"$5" in column "a"'],
  ["a,label\n5 kg,x\n12 kg,y", '"5 kg" in column "a"'],
  [Buffer.from("a,label\n1,grün\n", "latin1"), "encoding is not UTF-8"],
  [Buffer.from(CLEAN, "utf16le"), "encoding is not UTF-8"],
  ["", "no rows"],
])("a bad CSV is named: %j", ([text, message]) => {
  expect(() => parseCsvData(text)).toThrow(message);
});

const PETS = "coat,size,label\nfur,1,1\nscales,,2\nNA,3,1\nfur,8,2\n";

test("words become columns, and an empty cell its column's median", () => {
  expect(read(PETS)).toEqual([
    [1, 0, 1],
    [0, 1, 3],
    [0, 0, 3],
    [1, 0, 8],
  ]);
  expect(read("zip,label\n10,a\n20,b", { words: ["zip"] })).toEqual([
    [1, 0],
    [0, 1],
  ]);
});

test("a model keeps its table's rules in both formats, and an unseen word is no error", async () => {
  const trained = await trainSvm(parseCsvData(PETS));
  for (const model of [decodeSvm(encodeSvm(trained)), parseLibsvmModel(formatLibsvmModel(trained))]) {
    const unlabelled = parseCsvData("Size,name,coat\n?,Rex,feathers\n2,Tom,scales", { model });
    expect([rowsOf(unlabelled), unlabelled.labels]).toEqual([
      [
        [0, 0, 3],
        [0, 1, 2],
      ],
      [],
    ]);
    expect(predict(model, unlabelled.vectors)).toEqual(
      predict(trained, [{ coat: "feathers" }, { size: 2, coat: "scales" }]),
    );
    expect(read("scales,2", { model })).toEqual([[0, 1, 2]]);
    const foreign = parseCsvData("coat,size,label\nfeathers,1,1\nfur,2,2");
    expect(() => predict(model, foreign.vectors)).toThrow("parseCsvData(text, { model })");
  }
});

test("columns that are asked for by name alone must be full of numbers", () => {
  expect(read("b,label,a\n1,x,2", { featureNames: ["a", "b"] })).toEqual([[2, 1]]);
  expect(() => parseCsvData(PETS, { featureNames: ["size"] })).toThrow('Row 3 of the CSV has ""');
});

test("records are a table too, and a column of names is left out", async () => {
  const records = Array.from({ length: 60 }, (_, i) => ({
    name: `pet ${i}`,
    furry: i % 2 === 0,
    weight: i % 7 === 0 ? null : `${i % 5}`,
    kind: i % 2 ? "eel" : "cat",
  }));
  const warnings = [];
  const data = { records, label: "kind" };
  const model = await trainSvm(data, { onWarning: (message) => warnings.push(message) });
  expect(model.encoding).toEqual([{ words: [] }, { words: ["false", "true"] }, { fill: 2 }]);
  expect(warnings).toEqual([expect.stringContaining('"name" is left out')]);
  expect(predict(calibrate(model, data), [{ furry: true }, { furry: false, weight: 1 }])).toEqual([
    "cat",
    "eel",
  ]);
  expect(() => predict(model, [{ furry: true, wieght: 1 }])).toThrow('No record has the field "weight"');
  expect(() => predict(model, [{ furry: true, weight: "heavy" }])).toThrow('"heavy" in the field "weight"');
  await expect(trainSvm({ records, label: "knd" })).rejects.toThrow('No record has the field "knd"');
});

test("the penguins train as they are, and unscaled ones get a warning", async (context) => {
  const data = parseCsvData(readFileSync(needsShared(context, "data/tables/penguins.csv")));
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  expect((await crossValidate(data, { scale: "standard", onWarning })).score).toBeGreaterThan(0.98);
  expect(warnings).toEqual([]);
  await trainSvm(data, { onWarning });
  expect(warnings).toEqual([expect.stringContaining("differ in scale")]);
});

test.for([
  [
    ["01", "1", "2"],
    ["01", "1", "2"],
  ],
  [
    ["90071992547409921", "90071992547409922"],
    ["90071992547409921", "90071992547409922"],
  ],
  [
    ["01", "02"],
    [1, 2],
  ],
  [
    ["+1", "1", "1.0"],
    [1, 1, 1],
  ],
])("the labels %j are read as %j", ([cells, labels]) => {
  const text = `x,label\n${cells.map((cell, i) => `${i},${cell}\n`).join("")}`;
  expect(parseCsvData(text).labels).toEqual(labels);
});

test("spellings of one word are one word, but codes keep their case", () => {
  const table = (words) => `w,label\n${words.map((word) => `${word},${word}\n`).join("")}`;
  const data = parseCsvData(table(["male", "MALE", "MALE", "ＭＡＬＥ", "Male.", "female"]));
  expect(data.encoding).toEqual([{ words: ["MALE", "female"] }]);
  expect(data.labels).toEqual([...Array(5).fill("MALE"), "female"]);
  const later = parseCsvData(table(["Female"]), { model: { ...data, classes: ["MALE", "female"] } });
  expect([[...later.vectors.data], later.labels]).toEqual([[0, 1], ["female"]]);
  for (const codes of [
    ["AA", "Aa", "aa"],
    ["AABB", "AaBb", "aabb"],
  ])
    expect(parseCsvData(table(codes))).toMatchObject({ encoding: [{ words: codes }], labels: codes });
});

test("a last row of totals is left out, and a class called Total is not", () => {
  expect(parseCsvData("label,x\na,1.5\nb,2\nTotal,3.5\n").labels).toEqual(["a", "b"]);
  expect(parseCsvData("label,x\na,1.5\nb,2\nTotal,7\n").labels).toEqual(["a", "b", "Total"]);
});

test("in a column of numbers with units, the error names one of those and not an empty cell", () => {
  expect(() => parseCsvData("label,x\na,\nb,2 mm\na,3 mm\n")).toThrow('Row 3 of the CSV has "2 mm"');
});
