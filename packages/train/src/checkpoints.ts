/** Where finished steps are kept. A key names the data, the settings and the step, and is safe as a file name. */
export interface Checkpoints {
  load(key: string): Promise<Uint8Array | undefined>;
  save(key: string, bytes: Uint8Array): Promise<void>;
}

/** The result of a finished step. A damaged one counts as none, so that its step is done again. */
export async function loadStep<Result>(
  checkpoints: Checkpoints | undefined,
  key: string,
  decode: (bytes: Uint8Array) => Result,
): Promise<Result | undefined> {
  const bytes = await checkpoints?.load(key);
  try {
    return bytes && decode(bytes);
  } catch {
    return undefined;
  }
}
