import type { Detection, Image, RegionVerdict } from "@svmface/detector";
import type { AnyModel } from "@svmface/detector/internal";
import type { MouthState } from "@svmface/face/mouth";

export interface FaceWithMouth extends Detection {
  readonly mouth?: RegionVerdict<MouthState>;
}

const CORNER = "mouth_left";

/** @throws Error unless one of the models places the landmarks by which a mouth is found. */
export function checkMouthsCanBeRead(models: readonly AnyModel[]): void {
  if (!models.some((model) => "landmarks" in model && model.landmarks.includes(CORNER)))
    throw new Error("--model mouth needs a model that places the mouth's corners: add --model face.");
}

/** Returns a function that adds the mouth's state to each face that has landmarks. That of a tracked face is steadied over time. */
export async function createMouthReader() {
  const { classifyMouth, createStateSmoother } = await import("@svmface/face/mouth");
  const smoothers = new Map<number, (state: MouthState) => MouthState>();

  function steady(state: MouthState, id?: number): MouthState {
    if (id === undefined) return state;
    const smooth = smoothers.get(id) ?? createStateSmoother<MouthState>();
    smoothers.set(id, smooth);
    return smooth(state);
  }

  return (image: Image, faces: readonly (Detection & { id?: number })[]): FaceWithMouth[] =>
    faces.map((face) => {
      const mouth = face.landmarks.some(({ name }) => name === CORNER) && classifyMouth(image, face);
      return mouth ? { ...face, mouth: { ...mouth, state: steady(mouth.state, face.id) } } : face;
    });
}
