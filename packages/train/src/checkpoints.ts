import { type Cascade, decodeCascade } from "@svmface/rsv-cascade";

/** Where finished steps are kept. A key names the data, the settings and the step, and is safe as a file name. */
export interface Checkpoints {
  load(key: string): Promise<Uint8Array | undefined>;
  save(key: string, bytes: Uint8Array): Promise<void>;
}

/** The result of a finished step. A damaged one counts as none, so that its step is done again. */
export async function loadStep(
  checkpoints: Checkpoints | undefined,
  key: string,
): Promise<Cascade | undefined> {
  const bytes = await checkpoints?.load(key);
  try {
    return bytes && decodeCascade(bytes);
  } catch {
    return undefined;
  }
}
