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

/** Wraps a module given as base 64. Nothing is decoded or compiled until an instance is needed. */
export function defineModule<Exports>(base64: string): SimdModule<Exports> {
  let module: WebAssembly.Module | undefined;
  let idle: Workspace<Exports> | undefined;

  function instantiate(): Workspace<Exports> {
    module ??= new WebAssembly.Module(decodeBase64(base64));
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
      module = compiled;
    },
  };
}
