// The layouts in which frames pass between us and ffmpeg.
import type { PixelImage, Size } from "@svmface/image";
import type { ColourTags } from "./probe.js";

/** RGB; or a video's own planes of luma and chroma, which are edited with no conversion and so with no loss of colour. */
export type PixelFormat = "rgb24" | "yuv420p" | "yuv444p";

export interface RawFrame extends Size {
  readonly data: PixelImage["data"];
  readonly time?: number;
  readonly colours?: ColourTags;
}

/** The chroma planes are halved only if both sides are even. */
export const planarFormatFor = ({ width, height }: Size): PixelFormat =>
  width % 2 || height % 2 ? "yuv444p" : "yuv420p";

export const frameLength = ({ width, height }: Size, format: PixelFormat): number =>
  width * height * (format === "yuv420p" ? 1.5 : 3);

/** Views of a planar frame as three grey pictures, each with its scale and its value for black. */
export function planesOf({ data, width, height, colours }: RawFrame) {
  const scale = planarFormatFor({ width, height }) === "yuv420p" ? 0.5 : 1;
  const [luma, chroma] = [width * height, width * height * scale ** 2];
  return [
    { data: data.subarray(0, luma), width, height, scale: 1, black: colours?.range === "pc" ? 0 : 16 },
    ...[luma, luma + chroma].map((start) => ({
      data: data.subarray(start, start + chroma),
      ...{ width: width * scale, height: height * scale, scale, black: 128 },
    })),
  ];
}

/** The scaler's name for each matrix that it can apply. */
const MATRICES: Record<string, string> = {
  bt709: "bt709",
  bt470bg: "bt601",
  smpte170m: "bt601",
  smpte240m: "smpte240m",
  fcc: "fcc",
  bt2020nc: "bt2020",
};

/** The matrix of a copy: the source's own, unless that is in RGB. */
export const matrixOf = ({ matrix }: ColourTags): string | undefined =>
  matrix && (matrix in MATRICES ? matrix : "bt709");

/** The options that tell the scaler what the planes on one of its sides mean. With no tag, ffmpeg goes by BT.601. */
export const describePlanes = (side: "in" | "out", colours: ColourTags): string =>
  `${side}_color_matrix=${MATRICES[matrixOf(colours) ?? "bt470bg"]}:${side}_range=${colours.range ?? "tv"}`;
