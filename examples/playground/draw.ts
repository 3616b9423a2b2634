import type { Analysis } from "./worker.js";

const BOX_COLOUR = "#19e68c";
/** The longer side of a canvas, in its own pixels. */
const SIDE = 1000;
/** A model of the thesis's kind has dozens of stages, which the legend lumps into this many lines. */
const LEGEND_LINES = 8;

/** Shows the picture on the canvas, and returns its context with the scale from the picture's pixels to its own. */
function start(canvas: HTMLCanvasElement, picture: ImageBitmap) {
  const scale = SIDE / Math.max(picture.width, picture.height);
  canvas.width = Math.ceil(picture.width * scale);
  canvas.height = Math.ceil(picture.height * scale);
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return { context, scale };
}

export function drawDetections(canvas: HTMLCanvasElement, { picture, detections }: Analysis): void {
  const { context, scale } = start(canvas, picture);
  context.font = "600 24px system-ui, sans-serif";
  context.lineWidth = 4;
  for (const { x, y, width, height, score, landmarks } of detections) {
    context.strokeStyle = context.fillStyle = BOX_COLOUR;
    context.strokeRect(x * scale, y * scale, width * scale, height * scale);
    if (width * scale > 70) {
      context.fillRect(x * scale - 2, y * scale - 30, 70, 30);
      context.fillStyle = "#06130d";
      context.fillText(score.toFixed(2), x * scale + 4, y * scale - 6, 58);
    }
    context.fillStyle = BOX_COLOUR;
    for (const point of landmarks) {
      context.beginPath();
      context.arc(point.x * scale, point.y * scale, Math.max(2, (width * scale) / 28), 0, 2 * Math.PI);
      context.fill();
    }
  }
}

/** From dark blue for a window that the first stage rejects, to yellow for one that passes the last. */
function colourOf(depth: number, stages: number): string {
  const share = depth / stages;
  return `oklch(${0.2 + 0.74 * share} ${0.05 + 0.16 * Math.sqrt(share)} ${260 + 200 * share ** 1.4} / ${0.78 + 0.22 * share})`;
}

export function drawRejections(
  canvas: HTMLCanvasElement,
  { picture, rejections, stageSizes }: Analysis,
): void {
  const { context } = start(canvas, picture);
  const { columns, rows, depths, counts } = rejections;
  const [across, down] = [canvas.width / columns, canvas.height / rows];
  // Most tiles are rejected at once, so their colour is laid over all.
  counts.forEach((_, depth) => {
    context.fillStyle = colourOf(depth, stageSizes.length);
    if (depth === 0) context.fillRect(0, 0, canvas.width, canvas.height);
    else
      for (let at = depths.indexOf(depth); at >= 0; at = depths.indexOf(depth, at + 1))
        context.fillRect((at % columns) * across, Math.floor(at / columns) * down, 0.9 * across, 0.9 * down);
  });
}

export function drawLegend(list: HTMLElement, { rejections: { counts }, stageSizes }: Analysis): void {
  const stages = stageSizes.length;
  const sum = (from: number, to: number) => counts.slice(from, to).reduce((a, b) => a + b, 0);
  function line(text: string, from: number, to: number) {
    const [item, swatch, name, share] = ["li", "i", "span", "span"].map((tag) => document.createElement(tag));
    swatch.style.background = colourOf(to - 1, stages);
    name.textContent = text;
    share.textContent = `${((100 * sum(from, to)) / (sum(0, stages + 1) || 1)).toFixed(2)}%`;
    item.append(swatch, name, share);
    return item;
  }
  const lines: HTMLElement[] = [];
  for (let from = 0, step = Math.ceil(stages / LEGEND_LINES); from < stages; from += step) {
    const to = Math.min(stages, from + step);
    lines.push(line(`Rejected by ${stageSizes[to - 1]} vectors`, from, to));
  }
  list.replaceChildren(...lines, line("Passed on as a candidate", stages, stages + 1));
}
