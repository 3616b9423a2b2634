// Table 7.1 and Figure 7.2: three face classifiers on the CBCL test set.
import { type Expansion, evaluateExpansion } from "@svmface/kernel";
import { rocCurve } from "@svmface/smo";
import { bootstrappedSvm, faceSolver, plainSvm } from "../pixel-detector/classifiers.js";
import { readCbcl } from "../pixel-detector/data.js";
import { THESIS, TIGHT_DIM } from "../pixel-detector/recipes.js";
import { labelled } from "./eyes.js";
import { type Curve, savePlot } from "./plot.js";
import { percent, printHeader, printRow, timed } from "./report.js";

const test = labelled(await readCbcl("test-faces"), await readCbcl("test-non-faces"));
const curves = new Map<string, Curve>();

type Trained = Expansion & { stop?: string; validated?: number; windows?: number };

function report(name: string, [svm, seconds]: [Trained, string]) {
  const { points } = rocCurve(evaluateExpansion(svm, test.vectors), test.labels);
  const { falsePositiveRate = 1 } = points.find(({ truePositiveRate }) => truePositiveRate >= 0.9) ?? {};
  const { stop = "", validated = "", windows = "" } = svm;
  printRow(name, svm.weights.length, percent(falsePositiveRate), stop, validated, windows, seconds);
  const corners = points.filter((point, i) => point.truePositiveRate !== points[i - 1]?.truePositiveRate);
  curves.set(
    name,
    corners.map((point) => [100 * point.falsePositiveRate, 100 * point.truePositiveRate]),
  );
}

printHeader("Classifier", "Vectors", "False positives at 90%", "Stop", "Validated", "Scanned", "Seconds");
const cbcl = labelled(await readCbcl("train-faces"), await readCbcl("train-non-faces"));
report("CBCL alone", await timed(() => faceSolver()(cbcl)));
report("A million examples", await plainSvm());
report("Bootstrapped", await bootstrappedSvm(THESIS));
report("Bootstrapped on dim faces", await bootstrappedSvm(TIGHT_DIM));
await savePlot("cbcl-roc.svg", {
  title: "The CBCL test set",
  x: { label: "false positives, %", ticks: [0.01, 0.1, 1, 10, 100], log: true },
  y: { label: "recall, %", ticks: [0, 20, 40, 60, 80, 100] },
  curves,
});
