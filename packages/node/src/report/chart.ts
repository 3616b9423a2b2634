import { type Html, html } from "./html.js";

export type Pair = readonly [x: number, y: number];

export interface Chart {
  readonly across: string;
  readonly up: string;
  /** The labels of evenly spaced marks on the x axis. The y axis runs from 0 to 1. */
  readonly ticks: readonly (string | number)[];
  /** In shares of the axes. */
  readonly points: readonly Pair[];
  readonly marked: Pair;
}

const [LEFT, TOP, WIDTH, HEIGHT] = [50, 12, 400, 260];
export const SHARES = [0, 0.25, 0.5, 0.75, 1];

const clamp = (share: number) => Math.min(1, Math.max(0, share));
const xOf = (share: number) => Math.round(LEFT + clamp(share) * WIDTH);
const yOf = (share: number) => Math.round(TOP + (1 - clamp(share)) * HEIGHT);

/** One curve, with one point marked. */
export function drawChart({ across, up, ticks, points, marked }: Chart): Html {
  const path = [...new Set(points.map(([x, y]) => `${xOf(x)},${yOf(y)}`))].join(" ");
  const columns = ticks.map((tick, i) => {
    const x = xOf(i / (ticks.length - 1));
    return html`<path class="grid" d="M${x} ${TOP}v${HEIGHT}"/><text x="${x}" y="${yOf(0) + 18}">${tick}</text>`;
  });
  const rows = SHARES.map(
    (share) =>
      html`<path class="grid" d="M${LEFT} ${yOf(share)}h${WIDTH}"/><text x="${LEFT - 18}" y="${yOf(share) + 4}">${share}</text>`,
  );
  return html`<svg class="chart" viewBox="0 0 470 316" role="img" aria-label="${up} against ${across}">${columns}${rows}
<text x="${xOf(0.5)}" y="${yOf(0) + 38}">${across}</text><text transform="translate(10 ${yOf(0.5)}) rotate(-90)">${up}</text>
<polyline class="curve" points="${path}"/><circle cx="${xOf(marked[0])}" cy="${yOf(marked[1])}" r="5"/></svg>`;
}
