import type { Change, Overview, Picture, Renaming } from "../src/protocol.js";

/** After this many milliseconds, a reply to a change counts as lost. */
const PATIENCE = 10_000;

/** The label file. Every request names it, so that a server that was restarted on another one refuses. */
let file = new URLSearchParams(location.search).get("file");

const urlOf = (route: string, query: Record<string, string> = {}) =>
  `${route}?${new URLSearchParams({ ...query, ...(file && { file }) })}`;

async function ask<Answer>(url: string, init?: RequestInit): Promise<Answer> {
  const [ok, text] = await fetch(url, init)
    .then(async (response) => [response.ok, await response.text()] as const)
    .catch(
      () =>
        [false, "svmface annotate does not answer. If it has stopped, run the same command again."] as const,
    );
  if (!ok) throw new Error(text);
  return JSON.parse(text);
}

const put = <Answer>(url: string, body: unknown) =>
  ask<Answer>(url, { method: "PUT", body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE) });

export async function readOverview(): Promise<Overview> {
  const overview = await ask<Overview>(urlOf("overview"));
  file = overview.file;
  return overview;
}

export const pictureUrl = (name: string, stamp = "") => urlOf("picture", { name, stamp });
export const readPicture = (name: string) => ask<Picture>(urlOf("boxes", { name }));
/** Returns the new revision. */
export const writePicture = (name: string, change: Change) => put<string>(urlOf("boxes", { name }), change);
export const removePicture = (name: string) => ask(urlOf("boxes", { name }), { method: "DELETE" });
export const renameLabel = (renaming: Renaming) => put(urlOf("label"), renaming);
