// Trains the thesis's face detector, and saves it for `svmface detect --model`.
import { encodeModel } from "@svmface/detector";
import { writeFileSafely } from "@svmface/node";
import { faceCascade } from "./cascades.js";
import { bootstrappedSvm } from "./classifiers.js";
import { modelOf } from "./model.js";
import { WIDE_VARIED as recipe } from "./recipes.js";

const [svm] = await bootstrappedSvm(recipe);
const [cascade] = await faceCascade(recipe, "subset");
await writeFileSafely("out/pixel-face.svmf", encodeModel(modelOf(cascade, svm, recipe.framing)));
console.log("Saved out/pixel-face.svmf.");
