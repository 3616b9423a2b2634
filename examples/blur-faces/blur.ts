// Copies the images in a folder with their faces blurred, and without their metadata.
// Usage: npm run example blur-faces -- [FOLDER [OUTPUT FOLDER]]
import { basename, join } from "node:path";
import { faceModel } from "@svmface/face";
import { listImages, redactFiles } from "@svmface/node";

const [folder = "examples/demo", out = "out/blurred"] = process.argv.slice(2);
const files = await listImages(folder);
const outputs = files.map((file) => join(out, basename(file) + (/\.(jpe?g|png)$/i.test(file) ? "" : ".png")));

for await (const result of redactFiles(faceModel(), files, { outputs })) {
  if ("error" in result) throw result.error;
  console.log(`${result.output}: ${result.frames[0].covered.length} blurred`);
}
