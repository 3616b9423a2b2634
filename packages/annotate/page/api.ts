import type { PictureLabels } from "@svmface/node/internal";
import type { Change, Overview } from "../src/album.js";

async function ask<Answer>(url: string, init?: RequestInit): Promise<Answer> {
  const response = await fetch(url, init).catch(() => {
    throw new Error("svmface annotate does not answer: is it still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const urlOf = (route: string, name: string) => `${route}?${new URLSearchParams({ name })}`;

export const pictureUrl = (name: string) => urlOf("picture", name);
export const readOverview = () => ask<Overview>("overview");
export const readBoxes = (name: string) => ask<PictureLabels>(urlOf("boxes", name));

/** Returns the new revision. */
export const writeBoxes = (name: string, change: Change) =>
  ask<string>(urlOf("boxes", name), { method: "PUT", body: JSON.stringify(change) });
