import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@svmface\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@svmface\/([\w-]+)\/([\w-]+)$/, replacement: `${packages}/$1/src/$2.ts` },
    ],
  },
  test: {
    include: ["{packages,examples}/*/test/**/*.test.ts"],
    setupFiles: ["packages/tooling/seed-properties.js"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
