// Writes a copy of a video with each mouth's state: npm run example mouth -- VIDEO [OUT]
import { classifyMouth, createStateSmoother, type MouthState } from "@svmface/face/mouth";
import { createFaceTracker } from "@svmface/face/tracker";
import { checkOutputs, openVideo, writeVideo } from "@svmface/node";

const [input, out = "out/mouth.mp4"] = process.argv.slice(2);
if (!input) throw new Error("Name a video of someone who talks.");
await checkOutputs([out], { kind: "drawing", inputs: [input] });
const video = await openVideo(input);
const tracker = createFaceTracker();
const smoothers = new Map<number, (state: MouthState) => MouthState>();

async function* labelled() {
  for await (const image of video) {
    const boxes = tracker.track(image).flatMap((face) => {
      const verdict = classifyMouth(image, face);
      if (!verdict) return [];
      const smooth = smoothers.get(face.id) ?? createStateSmoother<MouthState>();
      smoothers.set(face.id, smooth);
      const state = smooth(verdict.state);
      return [{ ...verdict.region, id: state === "open" ? 1 : 2, caption: state }];
    });
    yield { image, boxes };
  }
}

await writeVideo(out, labelled(), { frameRate: video.frameRate, soundFrom: input });
console.log(`See ${out}.`);
