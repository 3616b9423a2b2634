// Bundles page/ into inlined/page.ts, so that the server reads no file of its own.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { outputFiles } = buildSync({
  entryPoints: ["page/main.ts"],
  bundle: true,
  format: "esm",
  write: false,
});
const page = {
  html: readFileSync("page/index.html", "utf8"),
  css: readFileSync("page/style.css", "utf8"),
  script: outputFiles[0].text,
};
mkdirSync("inlined", { recursive: true });
writeFileSync("inlined/page.ts", `export default ${JSON.stringify(page)};\n`);
