import { createRandom } from "@svmface/kernel";
import { writeFileSafely } from "@svmface/node";
import { formatLibsvmModel, trainSvm } from "@svmface/smo";

/** Writes a model that tells a narrow cloud from a wide one around it. They overlap, so it has many support vectors. */
export async function writeSampleModel(path: string): Promise<string> {
  const random = createRandom(1);
  const labels = Array.from({ length: 3000 }, (_, i) => (i % 2 ? 1 : -1));
  const vectors = labels.map((label) => [0, 0, 0].map(() => (label > 0 ? 1 : 2) * random.normal()));
  const model = await trainSvm({ vectors, labels }, { kernel: { type: "gaussian", gamma: 0.2 } });
  await writeFileSafely(path, formatLibsvmModel(model));
  return path;
}
