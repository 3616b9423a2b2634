import { defineModule } from "@svmface/simd";
import { expect, test, vi } from "vitest";

const ONLY_MEMORY = { base64: "AGFzbQEAAAAFAwEAAQcKAQZtZW1vcnkCAA==", file: "@svmface/some/some.wasm" };

test("a refused compilation names the file and useWasm, and a supplied module then runs", (context) => {
  const compiled = new WebAssembly.Module(Buffer.from(ONLY_MEMORY.base64, "base64"));
  const refusal = vi.spyOn(WebAssembly, "Module").mockImplementation(
    class {
      constructor() {
        throw new WebAssembly.CompileError("Wasm code generation disallowed by embedder");
      }
    },
  );
  context.onTestFinished(() => refusal.mockRestore());
  const simd = defineModule({ ...ONLY_MEMORY, base64: "" });
  expect(() => simd.instantiate()).toThrow(/disallowed by embedder.*@svmface\/some\/some\.wasm.*useWasm/);
  refusal.mockRestore();
  simd.use(compiled);
  expect(simd.instantiate().size).toBe(65536);
});

test("bytes in place of a compiled module are refused", () => {
  expect(() => defineModule(ONLY_MEMORY).use(new Uint8Array(8))).toThrow("compiled WebAssembly.Module");
});

test("an async scope keeps its memory until its work ends, and frees it even after a failure", async () => {
  const workspace = defineModule(ONLY_MEMORY).instantiate();
  const { top } = workspace;
  const failing = workspace.scopedAsync(async () => {
    workspace.allocate(100);
    await Promise.reject(new Error("failed"));
  });
  expect(workspace.top).toBeGreaterThan(top);
  await expect(failing).rejects.toThrow("failed");
  expect(workspace.top).toBe(top);
});
