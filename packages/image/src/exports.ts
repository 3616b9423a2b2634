import type { Workspace } from "@svmface/simd";

/** What a module exports when it links assembly/features.ts. That source says what each does. */
export interface ImageExports {
  toGrey(target: number, source: number, count: number, channels: number): void;
  toChroma(blue: number, red: number, source: number, width: number, height: number, channels: number): void;
  halve(target: number, source: number, width: number, height: number): void;
  resample(
    target: number,
    width: number,
    height: number,
    source: number,
    sourceWidth: number,
    sourceHeight: number,
    left: number,
    top: number,
    stepX: number,
    stepY: number,
    scratch: number,
  ): void;
  warp(
    target: number,
    width: number,
    height: number,
    source: number,
    sourceWidth: number,
    sourceHeight: number,
    a: number,
    b: number,
    c: number,
    d: number,
    e: number,
    f: number,
    scratch: number,
  ): void;
  pixelCells(cells: number, pixels: number, count: number): void;
  gradientCells(
    cells: number,
    pixels: number,
    columns: number,
    rows: number,
    floor: number,
    scratch: number,
  ): void;
  normaliseWindow(
    target: number,
    grey: number,
    blue: number,
    red: number,
    side: number,
    channels: number,
  ): void;
  packWeights(target: number, weights: number, depth: number, outputs: number): void;
  runLayer(record: number, output: number, places: number): void;
}

export type ImageWorkspace = Workspace<ImageExports>;
