// Where the experiments find their data, and how they show their results.
import { mkdir, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type Rows, rowOf } from "@svmface/kernel";
import sharp from "sharp";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** A path in the data folder: the script's argument, or else `shared/data` beside the checkout. */
export const dataPath = (path: string): string =>
  resolve(process.argv[2] ?? resolve(root, "../shared/data"), path);

export async function saveFigure(name: string, content: string | Uint8Array): Promise<void> {
  await mkdir(resolve(root, "docs/figures"), { recursive: true });
  await writeFile(resolve(root, "docs/figures", name), content);
}

export const printRow = (...cells: (string | number)[]): void => console.log(`| ${cells.join(" | ")} |`);

/** Starts a Markdown table. */
export function printHeader(...names: string[]): void {
  console.log();
  printRow(...names);
  printRow(...names.map(() => "---"));
}

export const percent = (share: number, digits = 1): string => `${(100 * share).toFixed(digits)}%`;

export const mean = (values: readonly number[]): number => values.reduce((a, b) => a + b) / values.length;

/** The mean and the sample deviation. */
export function spread(values: readonly number[], digits: number): string {
  const centre = mean(values);
  const deviation = Math.hypot(...values.map((value) => value - centre)) / Math.sqrt(values.length - 1);
  return `${centre.toFixed(digits)} ± ${deviation.toFixed(digits)}`;
}

/** Processor time, which other programs on the machine distort less than they do the clock. */
export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export async function timed<Result>(
  work: () => Promise<Result>,
  digits = 1,
): Promise<[result: Result, seconds: string]> {
  const start = cpuSeconds();
  const result = await work();
  return [result, (cpuSeconds() - start).toFixed(digits)];
}

/** Saves square patches as a PNG, a row of the picture for each matrix. Floats are stretched to fill the grey scale. */
export async function savePatches(name: string, strips: readonly Rows[]): Promise<void> {
  const side = Math.sqrt(strips[0].shape[1]);
  const pitch = side + 1;
  const [width, height] = [strips[0].shape[0] * pitch - 1, strips.length * pitch - 1];
  const pixels = new Uint8ClampedArray(width * height).fill(255);
  for (const [row, strip] of strips.entries()) {
    for (let column = 0; column < strip.shape[0]; column++) {
      const patch = rowOf(strip, column);
      const [low, high] = patch instanceof Uint8Array ? [0, 255] : [Math.min(...patch), Math.max(...patch)];
      patch.forEach((value, i) => {
        const at = (row * pitch + Math.floor(i / side)) * width + column * pitch + (i % side);
        pixels[at] = (255 * (value - low)) / (high - low);
      });
    }
  }
  const picture = sharp(pixels, { raw: { width, height, channels: 1 } }).resize({
    width: 2 * width,
    kernel: "nearest",
  });
  await saveFigure(name, await picture.toColourspace("b-w").png({ compressionLevel: 9 }).toBuffer());
}
