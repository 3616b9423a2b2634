import { faceModel } from "@svmface/face";
import { expect, test, vi } from "vitest";
import { statusIs } from "./gestures.js";
import { startSession, THREE } from "./session.js";

vi.mock("@svmface/detector", async (original) => ({
  ...(await original()),
  createDetector: () => ({
    detect: () =>
      ["cat", "dog", "owl"].map((label, i) => ({ x: 100 * i, y: 20, width: 50, height: 50, label })),
  }),
}));

test("each suggestion has its own label, which stays renamed or removed", async (context) => {
  const models = [{ ...faceModel(), labeller: { labels: ["cat", "dog", "owl"] } }];
  const { page, press, shows, saved } = await startSession(context, THREE, { models });
  const labelsOn = async (name) => (await saved())[name].map(([label]) => label);
  await press("Enter");
  await shows("2 of 3");
  expect(await labelsOn("1.png")).toEqual(["cat", "dog", "owl"]);

  page.on("dialog", (dialog) => dialog.accept("puppy"));
  for (const name of ["Rename dog", "Remove owl"]) {
    await page.getByLabel(name).click();
    await page.getByLabel(name).waitFor({ state: "detached" });
  }
  await statusIs(page, "2 suggested");
  await press("s", "k", "s", "k");
  expect(await labelsOn("2.png")).toEqual(["cat", "puppy"]);
});
