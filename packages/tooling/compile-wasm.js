// Compiles assembly/NAME.ts of the current package to wasm/NAME.wasm, and to wasm/NAME.ts, which inlines it.
import { readFile, writeFile } from "node:fs/promises";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";

const FLAGS =
  "-O3 --noAssert --runtime stub --enable simd --use abort= --initialMemory 1 --disableWarning 112 --disableWarning 201".split(
    " ",
  );

// A call spills every SIMD register, and Node 20 inlines nothing, so inline all helpers that have no loop.
function inlineHelpers(bytes) {
  const module = binaryen.readBinary(bytes);
  const { SIMD128, BulkMemory, BulkMemoryOpt, MutableGlobals, NontrappingFPToInt, SignExt } =
    binaryen.Features;
  module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | MutableGlobals | NontrappingFPToInt | SignExt);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setFlexibleInlineMaxSize(500);
  binaryen.setOneCallerInlineMaxSize(0);
  module.runPasses(["inlining-optimizing", "inlining-optimizing"]);
  return Buffer.from(module.emitBinary());
}

for (const name of process.argv.slice(2)) {
  const path = `wasm/${name}.wasm`;
  const { error } = await asc.main([`assembly/${name}.ts`, "--outFile", path, ...FLAGS], {
    stderr: process.stderr,
  });
  if (error) process.exit(1);
  const binary = inlineHelpers(await readFile(path));
  await writeFile(path, binary);
  await writeFile(`wasm/${name}.ts`, `export default "${binary.toString("base64")}" as string;\n`);
}
