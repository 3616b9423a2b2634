const PAGE = 65536;
/** Addresses stay positive as signed 32-bit integers. */
const MEMORY_LIMIT = 2 ** 31 - PAGE;
/** AssemblyScript keeps its constants below this address. */
const FIRST_FREE = 4096;
/** A SIMD loop may read this far past the end of the last block. */
const SLACK = 256;

type TypedArray = ArrayBufferView & { readonly length: number };
type ViewType<View> = new (buffer: ArrayBuffer, address: number, length: number) => View;

interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

/** The smallest multiple of `multiple` that is at least `value`. */
export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

/** One WebAssembly instance, with its memory handed out as a stack. Dropping the workspace frees it all. */
export class Workspace<Exports> {
  /** The first free address. Set it back to an earlier value to free all that was allocated since. */
  top = FIRST_FREE;
  readonly wasm: Exports;
  private readonly memory: Memory;
  private bytes: Uint8Array<ArrayBuffer>;

  constructor(exports: Exports & { memory: Memory }) {
    this.wasm = exports;
    this.memory = exports.memory;
    this.bytes = new Uint8Array(this.memory.buffer);
  }

  /** Bytes that the instance holds. This never shrinks. */
  get size(): number {
    return this.bytes.length;
  }

  /**
   * The address of `byteLength` uncleared bytes, aligned to a cache line. Views made earlier may stop working.
   * @throws RangeError when the workspace would pass 2 GiB.
   */
  allocate(byteLength: number): number {
    const address = this.top;
    const end = address + roundUp(byteLength, 64);
    if (end + SLACK > this.bytes.length) this.grow(end + SLACK);
    this.top = end;
    return address;
  }

  /** Like `allocate`, with the bytes set to zero. */
  zeros(byteLength: number): number {
    const address = this.allocate(byteLength);
    this.bytes.fill(0, address, this.top);
    return address;
  }

  /** Allocates a copy of `values`, which must lie outside this workspace. */
  put(values: TypedArray): number {
    const address = this.allocate(values.byteLength);
    this.write(address, values);
    return address;
  }

  /** Copies `values` to `address`. */
  write(address: number, values: TypedArray): void {
    this.bytes.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), address);
  }

  /** `length` elements at `address`, valid until the next allocation. */
  view<View>(type: ViewType<View>, address: number, length: number): View {
    return new type(this.bytes.buffer, address, length);
  }

  /** Runs `work`, then frees what it allocated. */
  scoped<Result>(work: () => Result): Result {
    const top = this.top;
    try {
      return work();
    } finally {
      this.top = top;
    }
  }

  /** Awaits `work`, then frees what it allocated. Nothing else may allocate here in the meantime. */
  async scopedAsync<Result>(work: () => Promise<Result>): Promise<Result> {
    const top = this.top;
    try {
      return await work();
    } finally {
      this.top = top;
    }
  }

  private grow(needed: number): void {
    if (needed > MEMORY_LIMIT) {
      throw new RangeError(
        `This needs ${Math.ceil(needed / 2 ** 20)} MiB of memory, and the limit is 2047 MiB.`,
      );
    }
    // Growing is slow, and untouched pages cost nothing, so take a margin.
    const size = Math.min(MEMORY_LIMIT, needed + Math.max(16 * PAGE, needed / 8));
    this.memory.grow(Math.ceil((size - this.bytes.length) / PAGE));
    this.bytes = new Uint8Array(this.memory.buffer);
  }
}
