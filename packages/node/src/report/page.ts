import { GENERATOR_TAG } from "../outputs.js";
import { Html, html } from "./html.js";

const STYLE = new Html(`
body { font: 15px/1.4 system-ui, sans-serif; color: #1c2430; max-width: 980px; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; overflow-wrap: anywhere } h2 { font-size: 1.1rem; margin: 2rem 0 0; overflow-wrap: anywhere }
dl, .charts { display: flex; flex-wrap: wrap; gap: 1rem 2.2rem } dt, p, figcaption { color: #566171 } dd { margin: 0; font-size: 1.5rem }
.chart { flex: 1 1 360px; font-size: 12px; text-anchor: middle } .grid { stroke: #dde2e9 }
.curve { fill: none; stroke: #1769d1; stroke-width: 2 } circle { fill: #e5245e }
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(145px, 1fr)); gap: 12px }
figure { margin: 0 } figure svg { background: #eef1f5 } figcaption { font-size: 12px; overflow-wrap: anywhere }
rect { fill: none; stroke-width: 2; vector-effect: non-scaling-stroke } .wrong { stroke: #e5245e } .other { stroke: #19e68c }
table { border-collapse: collapse } th, td { padding: 2px 1.2rem 2px 0; text-align: left; border-bottom: 1px solid #dde2e9 }
.unsure { stroke: #f5c211 } .result { display: grid; grid-template-columns: 2fr 1fr; gap: 12px; align-items: start; margin-top: 12px }
`);

/** A whole page, which needs no other file and can run no script, with a row of figures above its body. */
export function renderPage(title: string, figures: Record<string, string | number>, body: Html): string {
  const terms = Object.entries(figures).map(
    ([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`,
  );
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8">${new Html(GENERATOR_TAG)}<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${title}</title><style>${STYLE}</style>
<h1>${title}</h1><dl>${terms}</dl>
${body}
</html>
`.markup;
}
