import type { ImageRegion } from "@svmface/detector";
import { viewRegion } from "@svmface/detector/internal";
import { type Features, featureMap, type Image, type Transform, warp } from "@svmface/image";
import { type Rows, wrapRows } from "@svmface/kernel";
import type { Shape } from "@svmface/rsv-cascade";
import { dimensionOf } from "@svmface/rsv-cascade/internal";

export interface RegionExample {
  readonly image: Image;
  readonly region: ImageRegion;
  /** What the region shows. */
  readonly state: string;
}

/** The cells that a region is stretched over. */
export interface Cells {
  readonly features: Features;
  readonly shape: Shape;
}

/** A region's vector, as a matrix of one row. */
export function lookAt(image: Image, region: ImageRegion, { features, shape }: Cells, mirror = false): Rows {
  const { piece, view } = viewRegion(image, region, features, shape);
  const [a, b, c, d, e, f] = view.transform;
  const transform: Transform = mirror
    ? [-a, -b, c, d, e + a * view.width, f + b * view.width]
    : view.transform;
  return wrapRows(
    featureMap(warp(piece, { ...view, transform }), features).data as Uint8Array,
    dimensionOf(shape),
  );
}
