/** The result of `work`, and the least of its times in seconds: over five runs, or as many as start within three seconds. */
export async function time(work) {
  const first = performance.now();
  let [result, seconds] = [undefined, Infinity];
  for (let run = 0; run < 5 && performance.now() - first < 3000; run++) {
    const start = performance.now();
    result = await work();
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
  }
  return { result, seconds };
}

export const brief = (value) => Number(value.toPrecision(3));

/** The names on the command line, or else all of them. */
export const chosen = (names) => (process.argv.length > 2 ? process.argv.slice(2) : names);

/** The memory in use once garbage is collected. It needs node --expose-gc. */
export async function heldMegabytes() {
  // Buffers are freed on another thread, some time after they are collected.
  globalThis.gc();
  await new Promise((resolve) => setTimeout(resolve, 100));
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}
