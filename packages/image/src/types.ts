/** Rows of pixels, top first, with one byte for each of 1 (grey), 3 (RGB) or 4 (RGBA) channels. An `ImageData` is one. */
export interface PixelImage {
  readonly data: Uint8Array | Uint8ClampedArray;
  readonly width: number;
  readonly height: number;
}

/** An ndarray of bytes with the shape [height, width] or [height, width, channels], and any strides. */
export interface StridedImage {
  readonly data: Uint8Array | Uint8ClampedArray;
  readonly shape: readonly number[];
  readonly stride: readonly number[];
  readonly offset: number;
}

/** Alpha is ignored. */
export type Image = PixelImage | StridedImage;

/** One byte for each pixel. */
export interface GreyImage extends PixelImage {
  readonly data: Uint8Array;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A rectangle in continuous coordinates: the first pixel covers 0 to 1, and its centre is at 0.5. */
export interface Box extends Size {
  readonly x: number;
  readonly y: number;
}

/** The map from (x, y) to (a · x + c · y + e, b · x + d · y + f), in the order of a canvas transform. */
export type Transform = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

/** A picture of a given size, and the transform from its continuous coordinates to its source's. */
export interface View extends Size {
  readonly transform: Transform;
}
