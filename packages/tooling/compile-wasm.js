// Compiles assembly/NAME.ts of the current package to wasm/NAME.wasm, and to wasm/NAME.ts, which inlines it.
import { readFile, writeFile } from "node:fs/promises";
import asc from "assemblyscript/asc";

const FLAGS = "-O3 --noAssert --runtime stub --enable simd --use abort= --initialMemory 1".split(" ");

for (const name of process.argv.slice(2)) {
  const binary = `wasm/${name}.wasm`;
  const { error } = await asc.main([`assembly/${name}.ts`, "--outFile", binary, ...FLAGS], {
    stderr: process.stderr,
  });
  if (error) process.exit(1);
  const base64 = await readFile(binary, "base64");
  await writeFile(`wasm/${name}.ts`, `export default "${base64}" as string;\n`);
}
