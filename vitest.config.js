import { defineConfig } from "vitest/config";
import { sourceAliases } from "./packages/tooling/sources.js";

export default defineConfig({
  resolve: { alias: sourceAliases },
  test: {
    include: ["{packages,examples}/*/test/**/*.test.ts"],
    setupFiles: ["packages/tooling/seed-properties.js"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
