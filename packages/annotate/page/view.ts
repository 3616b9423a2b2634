// Which piece of the picture the board shows.
import type { Point } from "@svmface/detector";
import { byId } from "./dom.js";
import { type Size, within } from "./geometry.js";

/** The most screen pixels for one of the picture's. */
const MAX_SCALE = 32;

export const board = byId<SVGSVGElement>("board");

export class View {
  /** How many times larger than fitted to the board. */
  zoom = 1;
  /** The point of the picture that is in the middle of the board. */
  centre: Point = { x: 0, y: 0 };
  #picture: Size = { width: 1, height: 1 };

  constructor(readonly onChange: () => void) {}

  /** The screen's pixels for one of the picture's. */
  get scale(): number {
    return board.getScreenCTM()?.a || 1;
  }

  /** The point of the picture under a point of the screen. */
  toPicture({ x, y }: Point): Point {
    return new DOMPoint(x, y).matrixTransform(board.getScreenCTM()?.inverse());
  }

  fit(picture = this.#picture): void {
    this.#picture = picture;
    this.#set(1, this.centre);
  }

  /** Zooms, and keeps the `fixed` point of the picture where it is on the screen. */
  zoomBy(factor: number, fixed = this.centre): void {
    const zoom = Math.max(1, this.zoom * Math.min(factor, MAX_SCALE / this.scale));
    const share = this.zoom / zoom;
    const { x, y } = this.centre;
    this.#set(zoom, { x: fixed.x + (x - fixed.x) * share, y: fixed.y + (y - fixed.y) * share });
  }

  /** Moves the picture by so many pixels of the screen. */
  pan(right: number, down: number): void {
    this.#set(this.zoom, { x: this.centre.x - right / this.scale, y: this.centre.y - down / this.scale });
  }

  #set(zoom: number, centre: Point): void {
    const picture = this.#picture;
    const [width, height] = [picture.width / zoom, picture.height / zoom];
    this.zoom = zoom;
    this.centre = zoom === 1 ? { x: width / 2, y: height / 2 } : within(picture, centre);
    board.setAttribute(
      "viewBox",
      [this.centre.x - width / 2, this.centre.y - height / 2, width, height].join(" "),
    );
    this.onChange();
  }
}
