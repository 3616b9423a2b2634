import { fileURLToPath } from "node:url";

const packages = fileURLToPath(new URL("..", import.meta.url));

/** Makes Vite and Vitest read the packages' sources, so that they need no build. */
export const sourceAliases = [
  { find: /^@svmface\/([\w-]+)$/, replacement: `${packages}$1/src/index.ts` },
  { find: /^@svmface\/([\w-]+)\/([\w-]+)$/, replacement: `${packages}$1/src/$2.ts` },
];
