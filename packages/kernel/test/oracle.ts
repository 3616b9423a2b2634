// Kernels as their definitions state them, to check the fast ones against.
export const distance = (x, z, columns = [...x.keys()]) =>
  columns.reduce((sum, j) => sum + (x[j] - z[j]) ** 2, 0);

export function naiveKernel(kernel, x, z) {
  const dot = x.reduce((sum, value, j) => sum + value * z[j], 0);
  switch (kernel.type) {
    case "linear":
      return dot;
    case "polynomial":
      return (kernel.gamma * dot + kernel.offset) ** kernel.degree;
    case "sigmoid":
      return Math.tanh(kernel.gamma * dot + kernel.offset);
    case "gaussian":
      return Math.exp(-kernel.gamma * distance(x, z));
    case "parts":
      return kernel.parts.reduce((sum, part) => sum + Math.exp(-kernel.gamma * distance(x, z, part)), 0);
    default:
      return kernel.evaluate(x, z);
  }
}

export function toSparse(rows) {
  const entries = rows.map((row) => [...row.entries()].filter(([, value]) => value !== 0));
  const starts = [0];
  for (const { length } of entries) starts.push(starts.at(-1) + length);
  return {
    shape: [rows.length, rows[0].length],
    starts: Int32Array.from(starts),
    indices: Int32Array.from(entries.flat(), ([column]) => column),
    values: Float64Array.from(entries.flat(), ([, value]) => value),
  };
}
