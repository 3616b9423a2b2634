// Trains the thesis's face detector, and saves it for `svmface detect --model`.
import { encodeModel } from "@svmface/detector";
import { writeFileSafely } from "@svmface/node";
import { faceCascade } from "./cascades.js";
import { bootstrappedSvm } from "./classifiers.js";
import { modelOf } from "./model.js";

const [svm] = await bootstrappedSvm();
const [cascade] = await faceCascade("subset");
await writeFileSafely("out/pixel-face.svmf", encodeModel(modelOf(cascade, svm)));
console.log("Saved out/pixel-face.svmf.");
