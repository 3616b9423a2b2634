import { demand } from "@svmface/checks";
import type { Detection } from "@svmface/detector";
import type { Box, Size } from "@svmface/image";

/** A detection, or any box. */
export interface Face extends Box, Partial<Pick<Detection, "roll" | "score" | "landmarks">> {}

/** A new image, with the channels of its source. If that is RGBA, `new ImageData(data, width)` shows it. */
export interface EditedImage extends Size {
  readonly data: Uint8ClampedArray<ArrayBuffer>;
}

/** @throws RangeError unless they are a list of boxes. A face that was passed over would stay bare. */
export function checkFaces(faces: readonly Face[]): void {
  demand(Array.isArray(faces), "faces", faces, "a list of boxes");
  for (const face of faces) {
    const { x, y, width, height, roll = 0 } = face ?? {};
    const holds = [x, y, width, height, roll].every(Number.isFinite) && width > 0 && height > 0;
    demand(
      holds,
      "A face",
      { toString: () => String(JSON.stringify(face)) },
      "a box with an x, a y, and a width and a height above 0",
    );
  }
}

export function checkMargin(margin: number): void {
  demand(Number.isFinite(margin) && margin >= 0 && margin <= 10, "margin", margin, "a number from 0 to 10");
}
