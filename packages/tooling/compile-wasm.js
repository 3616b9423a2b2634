// Compiles assembly/NAME.ts of the current package to wasm/NAME.wasm, and to wasm/NAME.ts, which inlines it and
// gives the types of its exports.
import { mkdir, writeFile } from "node:fs/promises";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import { readManifest } from "./workspace.js";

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

/** The module's bytes, and the signature of each function that it exports. */
async function compile(name) {
  const files = {};
  const { error } = await asc.main(
    [`assembly/${name}.ts`, "--outFile", "out.wasm", "--bindings", "raw", ...FLAGS],
    {
      stderr: process.stderr,
      writeFile: (path, contents) => Object.assign(files, { [path]: contents }),
    },
  );
  if (error) process.exit(1);
  return {
    binary: inlineHelpers(files["out.wasm"]),
    signatures: files["out.d.ts"].match(/(?<=export function ).*/g),
  };
}

await mkdir("wasm", { recursive: true });
for (const name of process.argv.slice(2)) {
  const { binary, signatures } = await compile(name);
  const inlined = { file: `${readManifest(".").name}/${name}.wasm`, base64: binary.toString("base64") };
  await writeFile(`wasm/${name}.wasm`, binary);
  const types = ["export interface Exports {", ...signatures, "}"].join("\n");
  await writeFile(`wasm/${name}.ts`, `${types}\nexport default ${JSON.stringify(inlined)};\n`);
}
