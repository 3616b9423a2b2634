import type { Classifier, Example, Place } from "./worker.js";

/** These differ in lightness too, for those who cannot tell the hues apart. */
export const CLASSES = [
  { name: "Orange", colour: [240, 140, 30] },
  { name: "Blue", colour: [60, 130, 255] },
  { name: "White", colour: [235, 235, 235] },
];

export const cssColourOf = (label: number) => `rgb(${CLASSES[label].colour})`;

/** A point's radius, as a share of the side. */
export const RADIUS = 0.011;

/** Each class's area in a faint shade of its colour, with a white line where two meet. */
function areasOf({ labels }: Classifier): OffscreenCanvas {
  const side = Math.sqrt(labels.length);
  const pixels = new ImageData(side, side);
  labels.forEach((label, at) => {
    const onBoundary =
      (at % side > 0 && labels[at - 1] !== label) || (at >= side && labels[at - side] !== label);
    pixels.data.set(onBoundary ? [255, 255, 255, 255] : [...CLASSES[label].colour, 60], 4 * at);
  });
  const canvas = new OffscreenCanvas(side, side);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}

type Marker = (context: CanvasRenderingContext2D, place: Place) => void;

export const ring: Marker = (context, [x, y]) => context.arc(x, y, 1.8 * RADIUS, 0, 2 * Math.PI);

export const cross: Marker = (context, [x, y]) => {
  for (const slope of [-1, 1]) {
    context.moveTo(x - 2 * RADIUS, y - 2 * slope * RADIUS);
    context.lineTo(x + 2 * RADIUS, y + 2 * slope * RADIUS);
  }
};

/** Draws the points and, if there is a classifier, its areas and a marker on each of its vectors. */
export function drawPlane(
  canvas: HTMLCanvasElement,
  examples: readonly Example[],
  marker: Marker,
  classifier?: Classifier,
): void {
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.setTransform(canvas.width, 0, 0, canvas.height, 0, 0);
  context.clearRect(0, 0, 1, 1);
  if (classifier) context.drawImage(areasOf(classifier), 0, 0, 1, 1);
  for (const { place, label } of examples) {
    context.fillStyle = cssColourOf(label);
    context.beginPath();
    context.arc(...place, RADIUS, 0, 2 * Math.PI);
    context.fill();
  }
  context.strokeStyle = "#19e68c";
  context.lineWidth = RADIUS / 2.5;
  for (const place of classifier?.vectors ?? []) {
    context.beginPath();
    marker(context, place);
    context.stroke();
  }
}
