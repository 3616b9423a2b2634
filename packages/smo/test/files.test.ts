import { toRows } from "@svmface/kernel";
import {
  calibrate,
  decisionValues,
  decodeSvm,
  encodeSvm,
  formatLibsvmData,
  formatLibsvmModel,
  parseLibsvmData,
  parseLibsvmModel,
  predict,
  predictProbabilities,
  trainSvm,
} from "@svmface/smo";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toSparse } from "../../kernel/test/oracle.js";
import { clouds, largestDifference } from "./data.js";

const plain = ({ vectors, labels }) => ({ values: [...toRows(vectors).data], labels });
const EXPECTED = { values: [0.5, 0, -2, 0, 30, 0], labels: [1, -1] };

test.for([
  "1 1:0.5 3:-2\n-1 2:30\n",
  "\uFEFF+1\t1:.5\t3:-2.0 \r\n\r\n-1.0  2:3e1",
  "# two rows\n1 1:0.5 3:-2 # the first: 4:4\r-1 2:+30#\n\n",
])("LIBSVM data reads the same however it was saved: %j", (text) => {
  expect(plain(parseLibsvmData(text))).toEqual(EXPECTED);
  expect(plain(parseLibsvmData(new TextEncoder().encode(text)))).toEqual(EXPECTED);
  expect(plain(parseLibsvmData(Buffer.from(text.replace(/^\uFEFF?/, "\uFEFF"), "utf16le")))).toEqual(
    EXPECTED,
  );
});

test("LIBSVM data keeps every digit", () => {
  const number = fc
    .oneof(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.integer().map((n) => n / 1e5),
    )
    .map((x) => x + 0);
  fc.assert(
    fc.property(
      fc.array(fc.tuple(number, number, number), { minLength: 1 }),
      fc.constantFrom(0, 1),
      (rows, firstIndex) => {
        const data = { vectors: rows.map((row) => row.slice(1)), labels: rows.map(([label]) => label) };
        expect(
          plain(parseLibsvmData(formatLibsvmData(data, { firstIndex }), { firstIndex, columns: 2 })),
        ).toEqual(plain(data));
      },
    ),
  );
});

test.for([
  ["1 1:2\ncat 1:2", 'Line 2 has "cat" where a numeric label'],
  ["1:2 2:3", 'Line 1 has "1:2" where a numeric label'],
  ["1 2:1 2:1", 'Line 1 has "2:1" where an index from 3 up'],
  ["1 0:1", "set firstIndex to 0"],
  ["1 1:nan", '"1:nan" where an index with a finite value'],
  ["1 1:0,5", '"1:0,5"'],
  ["1 1:", '"1:"'],
  [Buffer.from("1 1:2\n", "utf16le"), "encoding is not UTF-8"],
  [Buffer.from("1 1:2é\n", "latin1"), "encoding is not UTF-8"],
  ["1 5", "an index:value pair"],
  ["1 2000000000:1", "at most 67108864"],
])("bad LIBSVM data is named: %j", ([text, message]) => {
  expect(() => parseLibsvmData(text)).toThrow(message);
});

test("long decimals are rounded as JavaScript rounds them", () => {
  const digits = fc.stringMatching(/^[0-9]{14,19}$/);
  fc.assert(
    fc.property(digits, fc.nat(19), fc.nat(3), (text, point, zeros) => {
      const word = `${text.slice(0, point)}.${"0".repeat(zeros)}${text.slice(point)}`;
      expect(parseLibsvmData(`${word} 1:1`).labels).toEqual([Number(word)]);
    }),
    { numRuns: 3000 },
  );
});

test("LIBSVM data is read past the longest string", () => {
  const bytes = Buffer.alloc(2 ** 29 + 16, " ");
  bytes.write("1 1:0.5 3:-2\n");
  bytes.write("-1 2:30\n", bytes.length - 8);
  expect(plain(parseLibsvmData(bytes))).toEqual(EXPECTED);
});

const data = clouds(90, [7, -2, 3]);

test("a saved model comes back whole", async () => {
  const named = clouds(90, ["é", "b", "a"]);
  const kernel = { type: "custom", evaluate: (x, z) => x[0] * z[0] };
  const models = [
    calibrate(await trainSvm(named, { scale: "standard", multiclass: "one-vs-all" }), named),
    await trainSvm({ ...data, vectors: toSparse(data.vectors) }, { type: "nu-svr", kernel: "polynomial" }),
    await trainSvm(data, { kernel }),
  ];
  for (const model of models) {
    const bytes = encodeSvm(model);
    const copy = decodeSvm(Buffer.concat([Buffer.of(0), bytes]).subarray(1), { kernel });
    expect(copy).toEqual(model);
    expect(predict(copy, data.vectors)).toEqual(predict(model, data.vectors));
  }
  expect(() => decodeSvm(encodeSvm(models[2]))).toThrow("custom kernel");
});

test("any damage to a saved model is noticed", async () => {
  const bytes = encodeSvm(await trainSvm(data));
  fc.assert(
    fc.property(fc.nat(bytes.length - 1), (at) => {
      for (const damaged of [bytes.with(at, bytes[at] ^ 4), bytes.subarray(0, at)])
        expect(() => decodeSvm(damaged)).toThrow(/damaged|not an svmface model/);
    }),
  );
});

test.for([
  {},
  { kernel: "linear" },
  { type: "one-class", kernel: "sigmoid" },
  { type: "epsilon-svr", kernel: "polynomial" },
])("a model survives LIBSVM's format: %j", async (options) => {
  const trained = await trainSvm(data, options);
  const model = options.type ? trained : calibrate(trained, data);
  const copy = parseLibsvmModel(`\uFEFF${formatLibsvmModel(model).replaceAll("\n", "\r\n")}`);
  const outputs = options.type ? decisionValues : predictProbabilities;
  expect(largestDifference(outputs(copy, data.vectors).data, outputs(model, data.vectors).data)).toBeLessThan(
    1e-5,
  );
  expect(copy.precedence).toEqual(model.precedence);
});

test("what LIBSVM's format cannot hold is refused, and so is a damaged file", async () => {
  const text = formatLibsvmModel(await trainSvm(data));
  expect(() => parseLibsvmModel(text.slice(0, -5))).toThrow("cut short");
  expect(() => parseLibsvmModel(text.replace(/rho \S+/, "rho"))).toThrow("must be 3 numbers");
  expect(() => parseLibsvmModel("1 1:2\n")).toThrow("not a LIBSVM model");
  for (const [model, obstacle] of [
    [await trainSvm(data, { scale: "range" }), "a scaler"],
    [await trainSvm(data, { multiclass: "one-vs-all" }), "one-vs-all"],
    [await trainSvm(clouds(9, ["1", "2"])), 'the label "1"'],
  ])
    expect(() => formatLibsvmModel(model)).toThrow(obstacle);
});
