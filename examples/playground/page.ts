// What the two pages share.
import { type Remote, wrap } from "comlink";

export const byId = <Kind extends HTMLElement>(id: string) => document.getElementById(id) as Kind;

let broken = false;

/** Puts a sentence in the error bar, or clears it. Once the worker has failed, that stays. */
export function showError(text = ""): void {
  if (!broken) byId("error").textContent = text;
}

/** The worker's functions. If it fails to load, the page says so. */
export function connect<Api>(worker: Worker): Remote<Api> {
  worker.addEventListener("error", () => {
    showError(
      "The page's worker failed to load, so nothing can run. Check your connection, and reload the page.",
    );
    broken = true;
    byId("summary").textContent = "Not running";
  });
  return wrap<Api>(worker);
}

/**
 * Runs `work` whenever it is asked to, but one run at a time, and always on the latest state. `show` gets only results
 * that no `change` has overtaken. Until then, the page is marked as busy.
 */
export function createRunner<Result>(work: () => Promise<Result>, show: (result: Result) => void) {
  const main = document.querySelector("main") as HTMLElement;
  let [changes, running, wanted] = [0, false, false];

  async function runOnce(): Promise<void> {
    const seen = changes;
    try {
      const result = await work();
      if (seen === changes) show(result);
    } catch (error) {
      if (seen !== changes) return;
      showError((error as Error).message);
      byId("summary").textContent = "No result";
    }
    if (seen === changes) main.ariaBusy = "false";
  }

  /** Runs again, while the last result stays valid: for a camera's next frame. */
  async function repeat(): Promise<void> {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await runOnce();
    }
    running = false;
  }

  return {
    repeat,
    /** Runs again, because the last result no longer holds. */
    change(): void {
      changes++;
      main.ariaBusy = "true";
      if (!broken) byId("summary").textContent = "Working…";
      repeat();
    },
  };
}
