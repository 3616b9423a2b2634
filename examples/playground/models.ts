import type { Model, PartModel } from "@svmface/detector";

/** The built-in models, by the name that the page shows. Each is fetched when it is first chosen. */
export const BUILT_IN_MODELS: Record<string, () => Promise<Model | PartModel>> = {
  Faces: async () => (await import("@svmface/face")).faceModel(),
  "Faces, from openly licensed photos": async () => (await import("@svmface/face-open")).faceModel(),
  "Faces, by their components": async () => (await import("@svmface/face/components")).componentModel(),
};
