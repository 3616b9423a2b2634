// A cover is an oval over the head, turned with the face.
import { checkOptions, demand } from "@svmface/checks";
import type { Image, PixelImage } from "@svmface/image";
import { checkImage } from "@svmface/image/internal";
import { checkFaces, checkMargin, type EditedImage, type Face } from "./faces.js";

export const COVER_STYLES = ["blur", "pixelate", "fill"] as const;
export type CoverStyle = (typeof COVER_STYLES)[number];

export interface CoverOptions {
  /** `fill` is black. Default "blur". */
  readonly style?: CoverStyle;
  /** How far the oval reaches past each side of a box, as a share of that box. From 0.3, the default, it holds the corners too. */
  readonly margin?: number;
}

export const COVER_OPTIONS = ["style", "margin"] as const;

/** Hair lies above a face's box, so the oval's centre is higher by this share of its height. */
const LIFT = 0.08;
/** A cover keeps only the mean colours of a grid with this many cells a side, whatever its size. */
const CELLS = 3;
/** A large cell is read at about this many places a side, and blended in as many steps, so its size costs little. */
const SAMPLES = 32;

type Pixels = PixelImage & { readonly channels: number };
type Span = readonly [start: number, end: number];
/** Writes the pixels of a row that lie in a span. */
type Painter = (y: number, span: Span) => void;

const spanWithin = (centre: number, reach: number, limit: number): Span => [
  Math.max(0, Math.floor(centre - reach)),
  Math.min(limit, Math.ceil(centre + reach)),
];

/** The columns and rows of the image that a face's oval touches, and the span of each row. */
function ovalOf({ x, y, width, height, roll = 0 }: Face, margin: number, image: Pixels) {
  const [cos, sin] = [Math.cos((roll * Math.PI) / 180), Math.sin((roll * Math.PI) / 180)];
  const [centreX, centreY] = [x + width / 2 + LIFT * height * sin, y + height / 2 - LIFT * height * cos];
  const [a, b] = [width * (0.5 + margin), height * (0.5 + margin)];
  const [reachX, reachY] = [Math.hypot(a * cos, b * sin), Math.hypot(a * sin, b * cos)];
  const lean = ((a * a - b * b) * sin * cos) / reachY ** 2;
  return {
    side: 2 * Math.max(reachX, reachY),
    columns: spanWithin(centreX, reachX, image.width),
    rows: spanWithin(centreY, reachY, image.height),
    spanOf(row: number): Span {
      const down = Math.max(row, Math.min(row + 1, centreY)) - centreY;
      const halfChord = ((a * b) / reachY) * Math.sqrt(Math.max(0, 1 - (down / reachY) ** 2));
      return spanWithin(centreX + lean * down, halfChord, image.width);
    },
  };
}

type Oval = ReturnType<typeof ovalOf>;

function filler({ data, width, channels }: Pixels, black: number): Painter {
  return (y, [start, end]) => {
    const [from, to] = [(y * width + start) * channels, (y * width + end) * channels];
    data.fill(black, from, to);
    if (channels === 4) for (let at = from + 3; at < to; at += 4) data[at] = 255;
  };
}

/** Cuts a span into cells of about a size. For each pixel: its cell, and its place among the cells' centres. */
function divide([start, end]: Span, cellSize: number) {
  const count = Math.max(1, Math.round((end - start) / cellSize));
  const [cells, places] = [new Int32Array(end - start), new Float32Array(end - start)];
  for (let i = 0; i < cells.length; i++) {
    const place = ((i + 0.5) * count) / cells.length;
    cells[i] = place;
    places[i] = Math.max(0, Math.min(count - 1, place - 0.5));
  }
  return { start, count, cells, places };
}

type Axis = ReturnType<typeof divide>;

/** Each cell's mean colour, row by row. A spare row and column let interpolation read one past the last. */
function meansOf({ data, width, channels }: Pixels, across: Axis, down: Axis) {
  const stride = (across.count + 1) * channels;
  const [means, counts] = [0, 1].map(() => new Float64Array(stride * (down.count + 1)));
  const step = Math.ceil(
    Math.min(...[across, down].map(({ cells, count }) => cells.length / count)) / SAMPLES,
  );
  for (let row = 0; row < down.cells.length; row += step) {
    for (let column = 0; column < across.cells.length; column += step) {
      const at = ((down.start + row) * width + across.start + column) * channels;
      const cell = down.cells[row] * stride + across.cells[column] * channels;
      for (let channel = 0; channel < channels; channel++) {
        means[cell + channel] += data[at + channel];
        counts[cell + channel]++;
      }
    }
  }
  return { stride, means: means.map((sum, i) => sum / (counts[i] || 1)) };
}

/** Paints each cell in its mean colour, or blends from one to the next. */
function averager(image: Pixels, oval: Oval, style: "blur" | "pixelate"): Painter {
  const { data, width, channels } = image;
  const [across, down] = [oval.columns, oval.rows].map((span) =>
    divide(span, Math.max(2, oval.side / CELLS)),
  );
  const { stride, means } = meansOf(image, across, down);
  const [columns, rows] = [across, down].map((axis) =>
    style === "blur" ? axis.places : Float32Array.from(axis.cells),
  );
  const line = new Uint8ClampedArray(columns.length * channels);
  let linePlace = -1;

  function drawLine(place: number): void {
    const [above, share] = [Math.floor(place) * stride, place % 1];
    const colours = means
      .slice(above, above + stride)
      .map((mean, i) => mean + share * (means[above + stride + i] - mean));
    for (let x = 0, at = 0; x < columns.length; x++) {
      const cell = Math.floor(columns[x]);
      for (let i = cell * channels; i < (cell + 1) * channels; i++)
        line[at++] = colours[i] + (columns[x] - cell) * (colours[i + channels] - colours[i]);
    }
    linePlace = place;
  }

  return (y, [start, end]) => {
    const place = Math.round(rows[y - down.start] * SAMPLES) / SAMPLES;
    if (place !== linePlace) drawLine(place);
    const first = Math.max(start, across.start);
    data.set(
      line.subarray((first - across.start) * channels, (end - across.start) * channels),
      (y * width + first) * channels,
    );
  };
}

/** @throws RangeError naming the option that is out of range. */
export function checkCoverOptions({ style, margin }: CoverOptions): void {
  demand(
    style === undefined || COVER_STYLES.includes(style),
    "style",
    style,
    `one of ${COVER_STYLES.join(", ")}`,
  );
  if (margin !== undefined) checkMargin(margin);
}

/** As `coverFaces`, in the image itself. In the planes of a video, `black` is not 0. */
export function coverInPlace(
  target: PixelImage,
  faces: readonly Face[],
  options: CoverOptions,
  black = 0,
): void {
  const { style = "blur", margin = 0.3 } = options;
  const image = checkImage(target);
  for (const face of faces) {
    const oval = ovalOf(face, margin, image);
    if (oval.columns[0] >= oval.columns[1] || oval.rows[0] >= oval.rows[1]) continue;
    const paint = style === "fill" ? filler(image, black) : averager(image, oval, style);
    for (let y = oval.rows[0]; y < oval.rows[1]; y++) {
      const span = oval.spanOf(y);
      if (span[0] < span[1]) paint(y, span);
    }
  }
}

/**
 * A copy of an image in which each face is hidden under an oval. Blur and pixelation scale with the face.
 * @throws TypeError or RangeError, naming what is wrong with the image, a face or an option.
 * @example
 * const { data, width } = coverFaces(imageData, detectFaces(imageData), { style: "pixelate" });
 * context.putImageData(new ImageData(data, width), 0, 0);
 */
export function coverFaces(image: Image, faces: readonly Face[], options: CoverOptions = {}): EditedImage {
  checkOptions(options, COVER_OPTIONS);
  checkCoverOptions(options);
  checkFaces(faces);
  const { data, width, height } = checkImage(image);
  const copy = { data: new Uint8ClampedArray(data), width, height };
  coverInPlace(copy, faces, options);
  return copy;
}
