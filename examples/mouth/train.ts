// Trains the shipped mouth model: npm run example mouth:train -- [DATA]
import { encodeRegionModel } from "@svmface/detector";
import { writeFileSafely } from "@svmface/node";
import { trainRegionModel } from "@svmface/train";
import { readMouths } from "./data.js";
import { MOUTH_OPTIONS } from "./plan.js";

const [data = "../shared/data"] = process.argv.slice(2);
const model = await trainRegionModel(await readMouths(data, "train"), MOUTH_OPTIONS);
await writeFileSafely("packages/face/models/mouth.svmf", encodeRegionModel(model));
