import { once } from "node:events";
import { existsSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { serveAnnotator } from "@svmface/annotate";
import { expect, test } from "vitest";
import { blank, folderOf } from "../../node/test/scratch.js";

const PICTURE = await blank(40, 30).png().toBuffer();

async function serve(context) {
  const root = folderOf({ "photos/a b.png": PICTURE, "photos/notes.txt": "", "outside.png": PICTURE });
  symlinkSync(join(root, "outside.png"), join(root, "photos/link.png"));
  const { url, labels, close } = await serveAnnotator(join(root, "photos"));
  context.onTestFinished(close);
  async function statusOf(path, options = {}, body = undefined) {
    const [response] = await once(request(url + path, options).end(body), "response");
    return response.resume().statusCode;
  }
  return { root, url, labels, statusOf };
}

test("only the folder's own images are served", async (context) => {
  const { root, url, statusOf } = await serve(context);
  expect(new URL(url).hostname).toBe("127.0.0.1");
  expect((await (await fetch(`${url}overview`)).json()).pictures).toEqual([
    { name: "a b.png", listed: false },
  ]);
  expect(await statusOf("picture?name=a+b.png")).toBe(200);
  for (const name of ["../outside.png", join(root, "outside.png"), "link.png", "notes.txt"])
    expect(await statusOf(`picture?${new URLSearchParams({ name })}`)).toBe(404);
});

test("other sites and host names are refused", async (context) => {
  const { url, labels, statusOf } = await serve(context);
  const { revision, stamp } = await (await fetch(`${url}boxes?name=a+b.png`)).json();
  const put = (headers) =>
    statusOf(
      "boxes?name=a+b.png",
      { method: "PUT", headers },
      JSON.stringify({ listed: true, boxes: [], revision, stamp }),
    );
  for (const headers of [
    { host: `other.test:${new URL(url).port}` },
    { origin: "http://other.test" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
  ])
    expect([await statusOf("overview", { headers }), await put(headers)]).toEqual([403, 403]);
  expect(existsSync(labels)).toBe(false);
  expect(await put({ origin: new URL(url).origin })).toBe(200);
  expect(existsSync(labels)).toBe(true);
});

test("labels of a missing picture are reported", async () => {
  const labels = JSON.stringify({ images: [{ id: 1, file_name: "renamed.png" }], annotations: [] });
  const warnings = [];
  const folder = folderOf({ "a.png": PICTURE, "labels.json": labels });
  await (await serveAnnotator(folder, { onWarning: (message) => warnings.push(message) })).close();
  expect(warnings).toEqual([expect.stringContaining('1 of them, such as "renamed.png"')]);
});

test("a taken port gets a sentence, and the usual one gives way", async (context) => {
  const { root, url } = await serve(context);
  const port = Number(new URL(url).port);
  await expect(serveAnnotator(join(root, "photos"), { port })).rejects.toThrow(
    `Another program is using port ${port}`,
  );
  const second = await serveAnnotator(join(root, "photos"));
  await second.close();
  expect(second.url).not.toBe(url);
});

test("only the album's own label files can be named", async (context) => {
  const { root, statusOf } = await serve(context);
  expect(await statusOf(`overview?${new URLSearchParams({ file: join(root, "other.json") })}`)).toBe(409);
});

test("an unknown option is refused", () =>
  expect(serveAnnotator(folderOf({ "a.png": PICTURE }), { label: "cat" })).rejects.toThrow(
    'no option "label"',
  ));
