// The ndarray package builds its classes from strings, which a strict Content Security Policy forbids. This one class
// has their interface, so that results work with ndarray's ecosystem.
import type { NdArray } from "ndarray";

export type Values = Uint8Array | Float32Array | Float64Array;

type Axes = readonly (number | null | undefined)[];

/** In a list with one entry for each axis, anything but a number from 0 up leaves that axis as it is. */
const isGiven = (value: Axes[number]): value is number => typeof value === "number" && value >= 0;

class View implements NdArray<Values> {
  constructor(
    public data: Values,
    public shape: number[],
    public stride: number[],
    public offset: number,
  ) {}

  get dtype() {
    return this.data instanceof Float64Array
      ? "float64"
      : this.data instanceof Float32Array
        ? "float32"
        : "uint8";
  }

  get dimension(): number {
    return this.shape.length;
  }

  get size(): number {
    return this.shape.reduce((product, length) => product * length, 1);
  }

  /** The axes, from the shortest stride to the longest. */
  get order(): number[] {
    return [...this.stride.keys()].sort((a, b) => Math.abs(this.stride[a]) - Math.abs(this.stride[b]));
  }

  get T(): View {
    return this.transpose(...[...this.shape.keys()].reverse());
  }

  /** There are at most two axes. */
  index(i = 0, j = 0): number {
    return this.offset + i * (this.stride[0] ?? 0) + j * (this.stride[1] ?? 0);
  }

  get(i?: number, j?: number): number {
    return this.data[this.index(i, j)];
  }

  set(...placeThenValue: number[]): number {
    const value = placeThenValue[this.dimension];
    this.data[this.index(placeThenValue[0], placeThenValue[1])] = value;
    return value;
  }

  lo(...starts: Axes): View {
    const skipped = this.shape.map((_, axis) => (isGiven(starts[axis]) ? starts[axis] : 0));
    const shape = this.shape.map((length, axis) => length - skipped[axis]);
    return new View(this.data, shape, [...this.stride], this.index(...skipped));
  }

  hi(...ends: Axes): View {
    const shape = this.shape.map((length, axis) => (isGiven(ends[axis]) ? ends[axis] : length));
    return new View(this.data, shape, [...this.stride], this.offset);
  }

  step(...given: Axes): View {
    const steps = this.shape.map((_, axis) => given[axis] ?? 1);
    return new View(
      this.data,
      this.shape.map((length, axis) => Math.ceil(length / Math.abs(steps[axis]))),
      this.stride.map((stride, axis) => stride * steps[axis]),
      this.index(...this.shape.map((length, axis) => (steps[axis] < 0 ? length - 1 : 0))),
    );
  }

  transpose(...axes: Axes): View {
    const permute = (values: number[]) => values.map((_, axis) => values[axes[axis] ?? axis]);
    return new View(this.data, permute(this.shape), permute(this.stride), this.offset);
  }

  pick(...places: Axes): View {
    const free = (values: number[]) => values.filter((_, axis) => !isGiven(places[axis]));
    return new View(this.data, free(this.shape), free(this.stride), this.lo(...places).offset);
  }
}

/** An ndarray over `data`, which holds its rows one after the other. */
export function viewRows<Data extends Values>(data: Data, rows: number, columns: number): NdArray<Data> {
  return new View(data, [rows, columns], [columns, 1], 0) as NdArray<Values> as NdArray<Data>;
}
