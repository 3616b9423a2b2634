import type { ImageRegion } from "@svmface/detector";
import { mirrorView, viewRegion } from "@svmface/detector/internal";
import { type Features, featureMap, type Image, warp } from "@svmface/image";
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
  return wrapRows(
    featureMap(warp(piece, mirror ? mirrorView(view) : view), features).data as Uint8Array,
    dimensionOf(shape),
  );
}
