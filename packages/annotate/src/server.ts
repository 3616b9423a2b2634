import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import page from "../inlined/page.js";
import { type Album, type AnnotateOptions, type Change, openAlbum } from "./album.js";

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
  if (route === "GET /overview") return data(await album.overview());
  const picture = await album.find(searchParams.get("name") ?? "");
  if (picture && route === "GET /picture") return [200, "image/jpeg", await album.jpegOf(picture)];
  if (picture && route === "GET /boxes") return data(await album.read(picture));
  if (picture && route === "PUT /boxes") {
    if (!(Number(request.headers["content-length"]) <= MAX_CHANGE_BYTES))
      return refusal(413, "A picture's boxes may take 16 MiB at most.");
    return data(await album.write(picture, (await json(request)) as Change));
  }
  return (
    (request.method === "GET" && FILES.get(pathname)) || refusal(404, "There is no such picture or page.")
  );
}

/**
 * Serves a page, on loopback only, for drawing boxes on the images in a folder: see docs/annotate.md.
 * @throws Error of one sentence if the folder has no image, the label file is not COCO, or the port is taken.
 */
export async function serveAnnotator(folder: string, options: AnnotateOptions = {}): Promise<Annotator> {
  const album = await openAlbum(folder, options);
  const server = createServer(async (request, response) => {
    const [status, type, body] = await answer(album, request).catch(({ message }) => refusal(422, message));
    response.writeHead(status, { ...HEADERS, "Content-Type": type }).end(body);
  });
  await once(server.listen(options.port ?? 0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    labels: album.labels,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
