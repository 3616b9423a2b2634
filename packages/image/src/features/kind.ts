import type { Plane } from "../plane.js";
import type { Size } from "../types.js";
import type { ImageWorkspace } from "../wasm.js";

/** How a kind of features divides pixels into cells. */
export interface FeatureLayout {
  /** The side of a cell, in pixels. */
  readonly cell: number;
  /** Values in a cell, each from 0 to 255. */
  readonly channels: number;
  /** Pixels that are read on every side of the cells. */
  readonly margin: number;
  /** A cell's values also depend on this many rings of cells around it. */
  readonly context: number;
  /** Whether it reads colour. */
  readonly colour: boolean;
}

/** Writing cells may touch this many bytes after them. */
export const CELL_SLACK = 48;

/** Writes the cells of one plane after another, 16 bits a value. A writer may hold some back until `finish`. */
export interface CellWriter {
  /** `cells` counts the plane's columns and rows of cells. Each `target` must lie right after the last one's cells. */
  write(plane: Plane, cells: Size, target: number): void;
  finish?(): void;
}

/** All that is particular to one kind of features. */
export interface FeatureKind<Features> {
  layout(features: Features): FeatureLayout;
  /** What is wrong with parameters that came from outside, in a few words. */
  findProblem?(features: Features): string | undefined;
  /** For each channel, the one that holds its value in a mirror image. Absent if there is no such channel. */
  readonly mirror?: readonly number[];
  /** What it allocates must stay for as long as the writer is used. */
  createWriter(workspace: ImageWorkspace, features: Features): CellWriter;
}
