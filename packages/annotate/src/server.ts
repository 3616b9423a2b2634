import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import page from "../inlined/page.js";
import { type Album, type AnnotateOptions, openAlbum } from "./album.js";
import type { Change, Renaming } from "./protocol.js";

export interface Annotator {
  /** Where the page is. */
  readonly url: string;
  /** The path of the COCO file. */
  readonly labels: string;
  /** Stops listening. Every change is saved as it is made, so there is nothing to flush. */
  close(): Promise<void>;
}

type Reply = [status: number, type: string, body: string | Uint8Array];

const MAX_CHANGE_BYTES = 16 * 2 ** 20;
const FILES = new Map<string, Reply>([
  ["/", [200, "text/html; charset=utf-8", page.html]],
  ["/style.css", [200, "text/css", page.css]],
  ["/main.js", [200, "text/javascript", page.script]],
]);
const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

const data = (value: unknown): Reply => [200, "application/json", JSON.stringify(value)];
const refusal = (status: number, message: string): Reply => [status, "text/plain; charset=utf-8", message];

/** Another site can reach loopback through the user's browser: by its own requests, or by a name that resolves here. */
function isOwnRequest({ headers, socket }: IncomingMessage): boolean {
  const { host, origin = `http://${host}`, "sec-fetch-site": site = "none" } = headers;
  return (
    ["127.0.0.1", "localhost"].some((name) => host === `${name}:${socket.localPort}`) &&
    origin === `http://${host}` &&
    (site === "none" || site === "same-origin")
  );
}

async function answer(album: Album, request: IncomingMessage): Promise<Reply> {
  if (!isOwnRequest(request)) return refusal(403, "Only the annotation page itself may ask.");
  const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
  const route = `${request.method} ${pathname}`;
  const file = request.method === "GET" && FILES.get(pathname);
  if (file) return file;
  if (request.method === "PUT" && !(Number(request.headers["content-length"]) <= MAX_CHANGE_BYTES))
    return refusal(413, "A picture's boxes may take 16 MiB at most.");

  const labels = album.open(searchParams.get("file") ?? undefined);
  if (!labels) return refusal(409, "svmface annotate is now running on another label file.");
  if (route === "GET /overview") return data(await labels.overview());
  if (route === "PUT /label")
    return data(await labels.rename((await json(request)) as Renaming).then(() => true));

  const name = searchParams.get("name");
  const picture = name && (await album.find(name));
  if (name && !picture) return refusal(404, `${name} is not in the folder any more.`);
  if (picture && route === "GET /picture") return [200, "image/jpeg", await album.jpegOf(picture)];
  if (picture && route === "GET /boxes") return data(await labels.read(picture));
  if (picture && route === "PUT /boxes")
    return data(await labels.write(picture, (await json(request)) as Change));
  if (picture && route === "DELETE /boxes") return data(await labels.remove(picture));
  return refusal(404, "There is no such page.");
}

/** The same port for the same file, below the range that systems hand out. */
const usualPortFor = (labels: string) =>
  20_000 + (createHash("sha1").update(resolve(labels)).digest().readUInt32LE() % 10_000);

async function listen(server: Server, port: number): Promise<void> {
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause) => {
    if (cause.code !== "EADDRINUSE") throw cause;
    throw new Error(`Another program is using port ${port}: stop it, or choose another port.`, { cause });
  });
}

/**
 * Serves a page, on loopback only, for drawing boxes on the images in a folder: see docs/annotate.md.
 * @example
 * const { url, close } = await serveAnnotator("photos", { names: ["helmet"] });
 * @throws Error of one sentence if the folder has no image, the label file is not COCO, or the port is taken.
 */
export async function serveAnnotator(folder: string, options: AnnotateOptions = {}): Promise<Annotator> {
  const album = await openAlbum(folder, options);
  const server = createServer(async (request, response) => {
    const [status, type, body] = await answer(album, request).catch(({ message }) => refusal(422, message));
    response.writeHead(status, { ...HEADERS, "Content-Type": type }).end(body);
  });
  if (options.port !== undefined) await listen(server, options.port);
  else await listen(server, usualPortFor(album.labels)).catch(() => listen(server, 0));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    labels: album.labels,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
