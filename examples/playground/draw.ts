import { download } from "./download.js";
import type { Analysis } from "./worker.js";

const BOX_COLOUR = "#19e68c";
/** The most of the window's height that a picture takes. */
const TALLEST = 0.72;
/** A box's tag, in CSS pixels. */
const TAG = { height: 15, padding: 4, widest: 160 };
/** A model of the thesis's kind has dozens of stages, which the legend lumps into this many lines. */
const LEGEND_LINES = 8;

/** Shows the picture as large as fits. The context then counts in CSS pixels, of which `scale` make one of the picture's. */
function start(canvas: HTMLCanvasElement, picture: ImageBitmap) {
  const room = (canvas.parentElement as HTMLElement).clientWidth;
  const scale = Math.min(room / picture.width, (TALLEST * innerHeight) / picture.height);
  const [width, height] = [picture.width * scale, picture.height * scale];
  canvas.width = Math.ceil(width * devicePixelRatio);
  canvas.height = Math.ceil(height * devicePixelRatio);
  canvas.style.width = `${width}px`;
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, width, height);
  return { context, scale, width, height };
}

export function drawDetections(canvas: HTMLCanvasElement, { picture, detections, hidden }: Analysis): void {
  const { context, scale, width: right } = start(canvas, picture);
  if (hidden) return;
  context.font = "600 11px system-ui, sans-serif";
  context.textAlign = "center";
  context.lineWidth = 2;
  // The summary names a lone label, and a crowd has no room to repeat it.
  const named = detections.some(({ label }) => label !== detections[0].label);
  // The best are drawn last, and so on top.
  for (const { x, y, width, height, score, label, landmarks } of detections.toReversed()) {
    context.strokeStyle = context.fillStyle = BOX_COLOUR;
    context.strokeRect(x * scale, y * scale, width * scale, height * scale);
    for (const point of landmarks) {
      context.beginPath();
      context.arc(point.x * scale, point.y * scale, Math.min(4, (width * scale) / 28), 0, 2 * Math.PI);
      context.fill();
    }
    const text = named ? `${label} ${score.toFixed(2)}` : score.toFixed(2);
    const textWidth = Math.min(TAG.widest, context.measureText(text).width);
    const tagWidth = textWidth + 2 * TAG.padding;
    const left = Math.max(0, Math.min(right - tagWidth, x * scale - 1));
    const top = Math.max(0, y * scale - TAG.height);
    context.fillRect(left, top, tagWidth, TAG.height);
    context.fillStyle = "#06130d";
    context.fillText(text, left + tagWidth / 2, top + TAG.height - TAG.padding, textWidth);
  }
}

/** Shows each crop as a button that downloads it. */
export function drawCrops(list: HTMLElement, { crops = [] }: Analysis): void {
  const buttons = crops.map((crop, i) => {
    const canvas = Object.assign(document.createElement("canvas"), {
      width: crop.width,
      height: crop.height,
    });
    canvas.getContext("2d")?.putImageData(crop, 0, 0);
    const button = Object.assign(document.createElement("button"), { ariaLabel: `Download crop ${i + 1}` });
    button.append(canvas, "Download");
    button.onclick = () => download(`crop-${i + 1}.jpg`, canvas);
    return button;
  });
  list.replaceChildren(...buttons);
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
  const { context, width, height } = start(canvas, picture);
  const { columns, rows, depths, counts } = rejections;
  const [across, down] = [width / columns, height / rows];
  // Most tiles are rejected at once, so their colour is laid over all.
  counts.forEach((_, depth) => {
    context.fillStyle = colourOf(depth, stageSizes.length);
    if (depth === 0) context.fillRect(0, 0, width, height);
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
    const which = to - from === 1 ? `stage ${to}` : `stages ${from + 1}–${to}`;
    lines.push(line(`Rejected at ${which} (${stageSizes[to - 1]} comparisons)`, from, to));
  }
  list.replaceChildren(...lines, line("Passed, to be checked more closely", stages, stages + 1));
}
