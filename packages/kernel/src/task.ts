export interface Progress {
  /** What is being done, in a few words. */
  readonly step: string;
  /** How much of that step is done, from 0 to 1. An estimate where the end is not known. */
  readonly fraction: number;
}

/** What every long computation takes. */
export interface TaskOptions {
  readonly onProgress?: (progress: Progress) => void;
  /** Aborting rejects the computation's promise with the signal's reason. */
  readonly signal?: AbortSignal;
}

const SLICE_MS = 50;

// Unlike a timer, a message is not delayed by a millisecond, nor by a second in a background tab.
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}

// Shared by all tasks, so that a long run of short ones pauses too.
let sliceEnd = 0;

/**
 * Await this often inside a long computation. It throws once the signal is aborted; and about every 50 ms it reports
 * progress and lets the event loop run.
 */
export async function pace(options: TaskOptions, step: string, fraction: number): Promise<void> {
  if (performance.now() >= sliceEnd) {
    options.onProgress?.({ step, fraction });
    // The first message channel takes milliseconds to set up, which a short job never needs to pay.
    if (sliceEnd > 0) await nextTurn();
    sliceEnd = performance.now() + SLICE_MS;
  }
  options.signal?.throwIfAborted();
}
