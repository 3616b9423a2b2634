import type { Detection, Image, RegionVerdict } from "@svmface/detector";
import type { MouthState } from "@svmface/face/mouth";

export interface FaceWithMouth extends Detection {
  readonly mouth?: RegionVerdict<MouthState>;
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
      const mouth = face.landmarks.some(({ name }) => name === "mouth_left") && classifyMouth(image, face);
      return mouth ? { ...face, mouth: { ...mouth, state: steady(mouth.state, face.id) } } : face;
    });
}
