import { decodeModel, type Model } from "@svmface/detector";
import { readAs } from "./files.js";

/** @throws Error of one sentence if the file is missing, or is not a whole detector model. */
export const readModel = (path: string): Promise<Model> => readAs(path, decodeModel);
