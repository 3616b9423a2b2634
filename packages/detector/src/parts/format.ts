import { decodeChecked, encodeChecked } from "@svmface/kernel/container";
import { POSE_READOUTS } from "../pose.js";
import { findMissingField, findModelProblem, findRangeProblem, type Limit } from "../problems.js";
import type { PartModel } from "./model.js";

// Version 1 lacks only `calibration.pixels`, whose default suits it.
export const PART_MODEL_KIND = {
  kind: "part detector",
  version: 2,
  decoder: "decodePartModel",
  findProblem: findPartModelProblem,
};

function findPartModelProblem(model: PartModel): string | undefined {
  const { scan, parts, voting } = model ?? {};
  const missing = findMissingField({ parts: Array.isArray(parts) && parts.every(Boolean), scan, voting });
  if (missing) return missing;
  const names = parts.flatMap(({ name, twin }) => (twin === undefined ? [name] : [name, twin]));
  const verifiers = parts.map(({ cascade }) => ({ ...scan, cascade, maxOverlap: 0, carry: 0 }));
  const problem = findModelProblem({ ...model, landmarks: names, verifiers });
  if (problem) return problem;
  const { columns, rows } = scan.cascade.shape;
  return findRangeProblem([
    ["minVotes", voting.minVotes, 1, names.length, "whole"],
    ["maxShift", voting.maxShift, 0, 2],
    ["maxRatio", voting.maxRatio, 1, 4],
    ...verifiers.flatMap(({ cascade: { shape, readouts } }): Limit[] => [
      ["parts' number of columns", shape.columns, columns, columns],
      ["parts' number of rows", shape.rows, rows, rows],
      ["parts' number of read-outs", readouts.length, POSE_READOUTS.length, POSE_READOUTS.length],
    ]),
  ]);
}

/**
 * Saves a part model, without loss.
 * @throws RangeError if it could not be read back.
 */
export function encodePartModel(model: PartModel): Uint8Array {
  return encodeChecked(PART_MODEL_KIND, model);
}

/**
 * Reads and checks a saved part model.
 * @throws Error of one sentence if the bytes are no part model, are damaged, or need a newer release.
 */
export function decodePartModel(bytes: Uint8Array | ArrayBuffer): PartModel {
  return decodeChecked(PART_MODEL_KIND, bytes);
}
