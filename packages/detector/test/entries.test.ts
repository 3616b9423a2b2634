import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const ENTRIES = {
  "detector/src/index.ts": `createDetector createModel createPartDetector createRegionClassifier createStateSmoother createTracker
    decodeModel decodePartModel decodeRegionModel encodeModel encodePartModel encodeRegionModel iou sharedArea sizeOf
    useBlockWasm useWasm`,
  "detector/src/engine.ts": `POSE_READOUTS boxOf candidatesOf createEngine cutWindow describeWindow group locate passesOf
    scanWindows sizesFor toDetection verify windowOf`,
  "detector/src/mining.ts": "describeObjects hardNegatives imageOf",
  "train/src/index.ts": `atFalsePositives atThreshold boxesFor calibrateModel chooseLabel evaluateDetections gridOfRegions imageOf
    trainDetector trainPartModel trainPass trainRegionModel`,
};

test.for(Object.entries(ENTRIES))(
  "%s exports just these, and its README names each",
  async ([path, list]) => {
    const entry = new URL(`../../${path}`, import.meta.url);
    const names = list.split(/\s+/);
    expect(Object.keys(await import(entry.pathname)).sort()).toEqual(names);
    const readme = readFileSync(new URL("../README.md", entry), "utf8");
    expect(names.filter((name) => !new RegExp(`\\b${name}\\b`).test(readme))).toEqual([]);
  },
);
