import { decodeBase64 } from "./base64.js";
import { Workspace } from "./workspace.js";

/** A workspace that has grown past this many bytes is dropped after use, as its memory cannot shrink. */
export const KEEP_LIMIT = 64 * 2 ** 20;

/** An inlined WebAssembly module, compiled on first use. */
export interface SimdModule<Exports> {
  /** A new instance, for work that keeps state in its memory. */
  instantiate(): Workspace<Exports>;
  /** Runs synchronous `work` on a shared instance, and frees what it allocated. */
  borrow<Result>(work: (workspace: Workspace<Exports>) => Result): Result;
  /** Supplies the compiled `WebAssembly.Module`, for runtimes that refuse to compile bytes. */
  use(compiled: object): void;
}

/** A module's bytes in base 64, and the import path of the same bytes as a `.wasm` file. */
export interface InlinedModule {
  readonly base64: string;
  readonly file: string;
}

function compile(inlined: string | InlinedModule, supplier: string): WebAssembly.Module {
  const { base64, file } =
    typeof inlined === "string" ? { base64: inlined, file: "the .wasm file" } : inlined;
  try {
    return new WebAssembly.Module(decodeBase64(base64));
  } catch (cause) {
    throw new Error(
      `This runtime refused to compile WebAssembly from bytes (${cause}). ` +
        `Allow 'wasm-unsafe-eval', or import ${file} as a compiled module and pass it to ${supplier}.`,
      { cause },
    );
  }
}

/**
 * Wraps a module given as base 64. Nothing is decoded or compiled until an instance is needed.
 * @param supplier The function through which users reach `use`. The error of a refused compilation names it.
 */
export function defineModule<Exports>(
  inlined: string | InlinedModule,
  supplier = "that package's useWasm",
): SimdModule<Exports> {
  let module: WebAssembly.Module | undefined;
  let idle: Workspace<Exports> | undefined;

  function instantiate(): Workspace<Exports> {
    module ??= compile(inlined, supplier);
    return new Workspace(
      new WebAssembly.Instance(module).exports as Exports & { memory: WebAssembly.Memory },
    );
  }

  return {
    instantiate,
    borrow(work) {
      const workspace = idle ?? instantiate();
      idle = undefined;
      const result = workspace.scoped(() => work(workspace));
      if (workspace.size <= KEEP_LIMIT) idle = workspace;
      return result;
    },
    use(compiled) {
      if (!(compiled instanceof WebAssembly.Module)) {
        throw new TypeError(`Pass a compiled WebAssembly.Module to ${supplier}, not bytes or a path.`);
      }
      module = compiled;
    },
  };
}
