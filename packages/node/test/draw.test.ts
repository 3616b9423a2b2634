import { expect, test } from "vitest";
import { encodeImage } from "../src/draw.js";

const image = { data: new Uint8Array(200 * 100), width: 200, height: 100 };
const draw = (...marks) =>
  encodeImage(
    "a.png",
    image,
    marks.map((mark, i) => ({ x: 100 * i, y: 40, width: 50, height: 50, ...mark })),
  );

test("labels are written above the boxes only where there are several", async () => {
  expect(await draw({ label: "cat" }, { label: "cat" })).toEqual(await draw({}, {}));
  expect(await draw({ label: "cat" }, { label: "<dog>", id: 2 })).toEqual(
    await draw({ caption: "cat" }, { caption: "2 <dog>", id: 2 }),
  );
});
