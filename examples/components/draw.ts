// Draws the components that vote for each face: npm run example components -- [IMAGE [OUT]]
import { detectFacesByComponents } from "@svmface/face/components";
import { checkOutputs, readImage, writeImage } from "@svmface/node";

const [input = "examples/demo/astronaut.jpg", out = "out/components.png"] = process.argv.slice(2);
await checkOutputs([out], { kind: "drawing", inputs: [input] });
const image = await readImage(input);
const faces = detectFacesByComponents(image);
const KINDS = ["eyebrow", "eye", "nostril", "lip_corner"];
const marks = faces.flatMap((face) => [
  { ...face, caption: `${face.parts.length} of 8` },
  ...face.parts.map((part) => ({
    ...part,
    id: 2 + KINDS.findIndex((kind) => part.name.endsWith(kind)),
    caption: "",
  })),
]);
await writeImage(out, image, marks);
for (const { score, parts } of faces)
  console.log(`Score ${score.toFixed(3)}: ${parts.map(({ name }) => name).join(", ")}`);
console.log(`${faces.length} found; see ${out}.`);
