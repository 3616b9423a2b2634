import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { deserialize, serialize } from "node:v8";
import { writeFileSafely } from "@svmface/node";
import { readAs } from "@svmface/node/internal";
import { timed } from "./report.js";

/** What `make` gives, and the processor time that it took. Both are kept in out/thesis; delete them to start afresh. */
export async function cached<Result>(
  name: string,
  make: () => Promise<Result>,
): Promise<[result: Result, seconds: string]> {
  const path = fileURLToPath(new URL(`../../out/thesis/${name}.bin`, import.meta.url));
  if (existsSync(path)) return readAs(path, deserialize);
  console.error(`Making ${name}.`);
  const made = await timed(make);
  await writeFileSafely(path, serialize(made));
  return made;
}
