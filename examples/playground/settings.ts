// The sliders. Each is automatic until it is moved, and its button makes it so again.
import { byId } from "./page.js";

const FORMATS = {
  threshold: (value: number) => value.toFixed(2),
  minSize: (value: number) => `${Math.round(value)} px`,
  maxRoll: (value: number) => `±${value}°`,
};

type Name = keyof typeof FORMATS;
export type Settings = Partial<Record<Name, number>>;

const NAMES = Object.keys(FORMATS) as Name[];

export function createSettings(onChange: () => void) {
  const chosen: Settings = {};

  function display(name: Name, value?: number): void {
    const [slider, text] = [
      byId<HTMLInputElement>(name),
      value === undefined ? "auto" : FORMATS[name](value),
    ];
    if (value !== undefined && !(name in chosen)) slider.valueAsNumber = value;
    slider.ariaValueText = text;
    byId(`${name}-value`).textContent = text;
    byId(`${name}-auto`).ariaPressed = String(!(name in chosen));
  }

  function reset(names = NAMES): void {
    for (const name of names) {
      delete chosen[name];
      display(name);
    }
  }

  for (const name of NAMES) {
    byId(name).oninput = () => {
      chosen[name] = byId<HTMLInputElement>(name).valueAsNumber;
      display(name, chosen[name]);
      onChange();
    };
    byId(`${name}-auto`).onclick = () => {
      reset([name]);
      onChange();
    };
  }
  reset();

  return {
    /** Only what the user has set. The rest follows the model and the picture. */
    chosen,
    reset,
    /** Shows the values that a search used. */
    show(used: Settings): void {
      for (const name of NAMES) display(name, used[name]);
    },
  };
}
