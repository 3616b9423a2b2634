import { checkOptions } from "@svmface/checks";
import { type ExecutorOptions, inProcess, type Job, mapJob } from "@svmface/kernel";
import { pickVectors, range, type Vectors } from "@svmface/kernel/internal";
import { packFits } from "./fits.js";
import { assembleModel, fieldsOf, type ModelFields, type Packed, packedOf } from "./machines.js";
import type { Label, SvmModel } from "./model.js";
import { type Inputs, toQueries, votesOf } from "./predict.js";
import { toLabels } from "./vote.js";

interface Share {
  readonly fields: ModelFields;
  readonly packed: Packed;
  readonly queries: Vectors;
}

/** Every job lays out the model again, so there are only a few for each worker. */
const JOBS_PER_WORKER = 4;

/** The job under `predictOn`. It is exported so that an executor's workers can import it. */
export const predictJob: Job<Share, Float64Array> = {
  module: "@svmface/smo/internal",
  name: "predictJob",
  run: ({ fields, packed, queries }) => votesOf(assembleModel(fields, packed), queries),
};

/**
 * Like `predict`, with the rows shared among an executor's workers. It pays from about a second of work.
 * @throws (as a rejection) As `predict` does.
 * @example
 * const labels = await predictOn(model, rows, { executor: createThreads() });
 */
export async function predictOn<L extends Label>(
  model: SvmModel<L>,
  vectors: Inputs,
  options: ExecutorOptions = {},
): Promise<L[]> {
  checkOptions(options, ["executor", "onProgress", "signal"]);
  const queries = toQueries(model, vectors);
  const executor = (model.kernel.type !== "custom" && options.executor) || inProcess;
  const [rows] = queries.shape;
  const size = Math.ceil(rows / (executor.workers * JOBS_PER_WORKER));
  const common = { fields: fieldsOf(model), packed: { ...packedOf(model), fits: packFits([]) } };
  function* shares(): Generator<Share> {
    for (let first = 0; first < rows; first += size)
      yield { ...common, queries: pickVectors(queries, range(first, Math.min(rows, first + size))) };
  }
  const votes = new Float64Array(rows);
  let done = 0;
  for await (const some of mapJob(predictJob, shares(), { executor, signal: options.signal })) {
    votes.set(some, done);
    done += some.length;
    options.onProgress?.({ step: "Predicting", fraction: done / rows });
  }
  return toLabels(model, votes);
}
