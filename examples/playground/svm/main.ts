import { byId, connect, createRunner } from "../page.js";
import { CLASSES, cross, cssColourOf, drawPlane, RADIUS, ring } from "./draw.js";
import type { Api, Example, Fitted, Place } from "./worker.js";

/** What each slider's position stands for. */
const SCALES = { gamma: (at: number) => 2 ** at, C: (at: number) => 2 ** at, size: (at: number) => at };
type Setting = keyof typeof SCALES;
const valueOfSlider = (name: Setting) => SCALES[name](byId<HTMLInputElement>(name).valueAsNumber);

/** Two half moons that reach into each other. */
const moons = (): Example[] =>
  Array.from({ length: 60 }, (_, i) => {
    const [label, angle, radius] = [i % 2, (Math.PI * i) / 59, 0.26 + 0.05 * Math.sin(i * i)];
    const side = label === 0 ? 1 : -1;
    return {
      label,
      place: [0.5 + side * (radius * Math.cos(angle) - 0.13), 0.5 - side * (radius * Math.sin(angle) - 0.06)],
    };
  });

const worker = connect<Api>(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
let examples = moons();
let label = 0;
let fitted: Fitted;

function draw(): void {
  drawPlane(byId("full"), examples, ring, fitted?.full);
  drawPlane(byId("reduced"), examples, cross, fitted?.reduced);
}

function show(result: Fitted): void {
  fitted = result;
  byId("summary").textContent = fitted
    ? `${fitted.full.vectors.length} support vectors`
    : "Add points of two classes";
  byId("agreement").textContent = fitted
    ? `${fitted.reduced.vectors.length} vectors agree on ${(100 * fitted.agreement).toFixed(1)}% of the square`
    : "";
  draw();
}

const runner = createRunner(
  () =>
    worker.fit(examples, {
      gamma: valueOfSlider("gamma"),
      C: valueOfSlider("C"),
      size: valueOfSlider("size"),
    }),
  show,
);

function update(changed = examples): void {
  examples = changed;
  for (const name of Object.keys(SCALES) as Setting[]) {
    const text = String(Number(valueOfSlider(name).toFixed(2)));
    byId(`${name}-value`).textContent = byId(name).ariaValueText = text;
  }
  draw();
  runner.change();
}

const buttons = CLASSES.map(({ name }, index) => {
  const swatch = document.createElement("i");
  swatch.style.background = cssColourOf(index);
  const button = Object.assign(document.createElement("button"), {
    className: "button",
    ariaPressed: String(index === label),
  });
  button.append(swatch, name);
  button.onclick = () => {
    label = index;
    for (const each of buttons) each.ariaPressed = String(each === button);
  };
  return button;
});
byId("classes").prepend(...buttons);

for (const canvas of [byId("full"), byId("reduced")])
  canvas.onclick = ({ offsetX, offsetY }) => {
    const place: Place = [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight];
    const others = examples.filter(
      ({ place: [x, y] }) => Math.hypot(x - place[0], y - place[1]) > 1.5 * RADIUS,
    );
    update(others.length < examples.length ? others : [...examples, { place, label }]);
  };
for (const name of Object.keys(SCALES)) byId(name).oninput = () => update();
byId("clear").onclick = () => update([]);
update();
