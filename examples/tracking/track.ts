// Follows the faces of a video, and writes a copy with their ids: npm run example tracking -- [VIDEO [OUT]]
import { createFaceTracker } from "@svmface/face/tracker";
import { checkOutputs, openVideo, writeVideo } from "@svmface/node";
import { CROSSING, play } from "./scene.js";

const [input, out = "out/tracking.mp4"] = process.argv.slice(2);
if (input) await checkOutputs([out], { kind: "drawing", inputs: [input] });
const video = input ? await openVideo(input) : Object.assign(play(CROSSING, 170), { frameRate: 25 });
const tracker = createFaceTracker();
const ids = new Set<number>();

async function* tracked() {
  for await (const image of video) {
    const boxes = tracker.track(image);
    for (const { id } of boxes) ids.add(id);
    yield { image, boxes };
  }
}

await writeVideo(out, tracked(), { frameRate: video.frameRate, soundFrom: input });
console.log(`${ids.size} faces were followed; see ${out}.`);
