import { demand, demandPositive } from "@svmface/checks";
import type { Kernel } from "./types.js";

/** @throws RangeError if the kernel is unknown, or a parameter is out of range for rows of `columns` values. */
export function checkKernel(kernel: Kernel, columns: number): void {
  const types = ["linear", "polynomial", "gaussian", "sigmoid", "parts", "custom"];
  demand(types.includes(kernel?.type), "kernel.type", kernel?.type, `one of ${types.join(", ")}`);
  if (kernel.type === "linear") return;
  if (kernel.type === "custom") {
    demand(typeof kernel.evaluate === "function", "kernel.evaluate", kernel.evaluate, "a function");
    return;
  }
  demandPositive("kernel.gamma", kernel.gamma);
  if (kernel.type === "polynomial" || kernel.type === "sigmoid") {
    demand(Number.isFinite(kernel.offset), "kernel.offset", kernel.offset, "a finite number");
  }
  if (kernel.type === "polynomial") {
    demand(
      kernel.degree >= 0 && kernel.degree === (kernel.degree | 0),
      "kernel.degree",
      kernel.degree,
      "a whole number from 0 up",
    );
  }
  if (kernel.type !== "parts") return;
  demand(kernel.parts?.length > 0, "The number of kernel.parts", kernel.parts?.length, "at least 1");
  kernel.parts.forEach((part, i) => {
    demand(part.length > 0, `The length of kernel.parts[${i}]`, part.length, "at least 1");
    const at = part.findIndex((column) => !(Number.isInteger(column) && column >= 0 && column < columns));
    demand(at < 0, `kernel.parts[${i}][${at}]`, part[at], `a column from 0 to ${columns - 1}`);
  });
}
