// Turns each models/NAME.svmf into inlined/NAME.ts, a module that holds it as a string; the detector's bytesOf reads that back.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

mkdirSync("inlined", { recursive: true });
for (const file of readdirSync("models")) {
  const text = Array.from(readFileSync(`models/${file}`), (byte) =>
    String.fromCharCode((byte + 40) & 255),
  ).join("");
  writeFileSync(
    `inlined/${basename(file, ".svmf")}.ts`,
    `export default ${JSON.stringify(text)} as string;\n`,
  );
}
