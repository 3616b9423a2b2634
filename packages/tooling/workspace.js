import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** The packages that are published. A `name` lacks its scope. */
export const PACKAGES = readdirSync(join(ROOT, "packages"))
  .filter((name) => !name.startsWith("."))
  .map((name) => ({ name, folder: join(ROOT, "packages", name) }))
  .map((each) => ({ ...each, manifest: readManifest(each.folder) }))
  .filter(({ manifest }) => !manifest.private);

/** What siblings share, the model file's container, and the script of a worker thread. */
const NOT_FOR_USERS = ["./internal", "./container", "./thread"];

/** The subpaths, from ".", of a package's scripts that users may import. */
export const publicEntriesOf = ({ exports }) =>
  Object.keys(exports).filter((path) => !path.endsWith(".wasm") && !NOT_FOR_USERS.includes(path));
