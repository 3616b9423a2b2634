import { fileURLToPath } from "node:url";
import { sourceAliases } from "../../packages/tooling/sources.js";

const pages = ["index.html", "svm.html"].map((name) => fileURLToPath(new URL(name, import.meta.url)));

export default {
  base: "./",
  resolve: { alias: sourceAliases },
  worker: { format: "es" },
  build: { rolldownOptions: { input: pages } },
};
