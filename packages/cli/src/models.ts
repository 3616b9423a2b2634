// From the values of --model to models.
import type { Model } from "@svmface/detector";
import { type AnyModel, isPartModel } from "@svmface/detector/internal";
import { readAnyModel } from "@svmface/node/internal";

interface ModelArguments {
  readonly model?: readonly string[];
}

/** This one finds nothing by itself: `detect` runs it on the faces that the others find. */
export const MOUTH = "mouth";

/** Each loads only if it is named. Any other name is a file's. */
const BUILT_IN = new Map<string, () => Promise<AnyModel>>([
  ["face", async () => (await import("@svmface/face")).faceModel()],
  ["face-open", async () => (await import("@svmface/face-open")).faceModel()],
  ["components", async () => (await import("@svmface/face/components")).componentModel()],
  [MOUTH, () => Promise.reject(new Error("Only svmface detect takes --model mouth."))],
]);

export const BUILT_IN_NAMES = [...BUILT_IN.keys()];

export const modelsOf = ({ model = ["face"] }: ModelArguments): Promise<AnyModel[]> =>
  Promise.all(model.map((name) => BUILT_IN.get(name)?.() ?? readAnyModel(name)));

/** As `modelsOf`, for a command that cannot run a part model. */
export async function wholeModelsOf(args: ModelArguments): Promise<Model[]> {
  return (await modelsOf(args)).map((model, i) => {
    if (isPartModel(model))
      throw new Error(`This command cannot run ${args.model?.[i]}, which is a model of parts.`);
    return model;
  });
}

/** The files among the models that the arguments name. */
export const modelFilesOf = ({ model = [] }: ModelArguments): string[] =>
  model.filter((name) => !BUILT_IN.has(name));
