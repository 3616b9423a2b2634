import { saveFigure } from "./report.js";

export interface Axis {
  readonly label: string;
  /** The first and the last are the ends of the axis. */
  readonly ticks: readonly number[];
  readonly log?: boolean;
}

export type Curve = readonly (readonly [x: number, y: number])[];

export interface Plot {
  readonly title: string;
  readonly x: Axis;
  readonly y: Axis;
  readonly curves: ReadonlyMap<string, Curve>;
}

/** Okabe and Ito's palette, which colour-blind readers can tell apart. */
const COLOURS = ["#000000", "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#999999"];
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [720, 360, 70, 510, 40, 310];

function scaleOf({ ticks, log }: Axis, from: number, to: number): (value: number) => number {
  const warp = log ? (value: number) => Math.log(Math.max(value, 1e-12)) : Number;
  const [low, high] = [warp(ticks[0]), warp(ticks[ticks.length - 1])];
  return (value) => Math.round(10 * (from + ((to - from) * (warp(value) - low)) / (high - low))) / 10;
}

const text = (x: number, y: number, content: string | number, attributes = 'text-anchor="middle"') =>
  `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;

/** Saves a line chart as SVG. A curve of one point is a dot. */
export function savePlot(name: string, { title, x, y, curves }: Plot): Promise<void> {
  const [across, down] = [scaleOf(x, LEFT, RIGHT), scaleOf(y, BOTTOM, TOP)];
  const grid = [
    ...x.ticks.map((tick) => `M${across(tick)} ${TOP}V${BOTTOM}`),
    ...y.ticks.map((tick) => `M${LEFT} ${down(tick)}H${RIGHT}`),
  ];
  const lines = [...curves].flatMap(([label, curve], i) => {
    const stroke = `stroke="${COLOURS[i]}" stroke-width="2" fill="none"`;
    const points = curve.map((point) => `${across(point[0])},${down(point[1])}`).join(" ");
    return [
      curve.length === 1
        ? `<circle cx="${across(curve[0][0])}" cy="${down(curve[0][1])}" r="5" fill="${COLOURS[i]}"/>`
        : `<polyline points="${points}" clip-path="url(#area)" ${stroke}/>`,
      `<path d="M${RIGHT + 15} ${TOP + 8 + 22 * i}h20" ${stroke}/>`,
      text(RIGHT + 42, TOP + 12 + 22 * i, label, 'text-anchor="start"'),
    ];
  });
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" font-family="sans-serif" font-size="13">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    `<clipPath id="area"><path d="M${LEFT} ${TOP - 1}H${RIGHT}V${BOTTOM}H${LEFT}z"/></clipPath>`,
    `<path d="${grid.join("")}" stroke="#ddd"/>`,
    text(LEFT, 24, title, 'font-weight="bold"'),
    ...x.ticks.map((tick) => text(across(tick), BOTTOM + 18, tick)),
    ...y.ticks.map((tick) => text(LEFT - 6, down(tick) + 4, tick, 'text-anchor="end"')),
    text((LEFT + RIGHT) / 2, BOTTOM + 40, x.label),
    text(-(TOP + BOTTOM) / 2, 18, y.label, 'text-anchor="middle" transform="rotate(-90)"'),
    ...lines,
    "</svg>\n",
  ];
  return saveFigure(name, svg.join("\n"));
}
