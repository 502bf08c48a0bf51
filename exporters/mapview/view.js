// A map with counters on it. It is told what to show, and reports where the player points.

import { Camera } from "./camera.js";
import { Tiles } from "./ground.js";
import { image, ring, shape } from "./shapes.js";
import { Stacks } from "./stacks.js";

/**
 * @typedef {import("./shapes.js").Point} Point
 * @typedef {import("./stacks.js").Counter} Counter
 * @typedef {import("./ground.js").Tile} Tile
 * @typedef {{size: Point, tiles: Tile[], isTabletop?: boolean, prepare?: (tiles: Tile[]) => Promise<unknown>}} Ground
 * @typedef {{point: Point, counter?: Counter, isFanned?: boolean, adds?: boolean}} Pointing
 * @typedef {"areas" | "reach" | "trails" | "attacks" | "sights" | "marks" | "pointer"} Layer The first three lie beneath the counters.
 */

/**
 * Without these, a click fans a stack out and the arrow keys pan.
 * @typedef {object} Hands
 * @property {(pointing: Pointing) => void} pick A click, Enter, or the end of a counter's drag.
 * @property {(pointing: Pointing | null) => void} hover
 * @property {(pointing: Pointing) => boolean} grab Says whether a drag takes the counter, and not the map.
 * @property {() => void} cancel
 * @property {(from: Point, dx: number, dy: number) => Point} step Where an arrow key moves the cursor.
 * @property {(points: Point[], isDone: boolean) => void} [stroke] With this a drag draws, and pans only with Shift.
 */

const DRAG_THRESHOLD = 6;
const KEY_PAN = 120;
const ZOOM_STEP = 1.3;
/** @type {Record<string, Point>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class MapView {
  /** @type {Hands | undefined} */
  hands;
  /** Where a page may put buttons of its own. */
  tools = part("div", "map-tools");
  #frame = part("div", "map");
  #layers = new Map(["areas", "reach", "trails", "attacks", "sights", "marks", "pointer", "cursor"].map((name) => [name, shape("g", { class: name })]));
  #lift;
  /** @type {Point | undefined} */
  #cursor;

  /**
   * @param {Element} parent
   * @param {Ground} ground
   * @param {{sharesWheel?: boolean, lifts?: string}} [options] In a page that scrolls, the wheel zooms only with Ctrl.
   */
  constructor(parent, { size, tiles, isTabletop = false, prepare }, { sharesWheel = false, lifts = "counters" } = {}) {
    this.#lift = this.#tool(`Lift ${lifts}`, `Lift the ${lifts} to see the ground (L)`, () => this.#toggleLift());
    this.stacks = new Stacks(size, isTabletop);
    const [areas, reach, trails, ...above] = this.#layers.values();
    this.ground = new Tiles(tiles, prepare);
    const parts = [this.ground.element, areas, reach, trails, this.stacks.element, ...above];
    const sheet = shape("svg", { viewBox: `0 0 ${size[0]} ${size[1]}`, "aria-hidden": "true" }, ...parts, this.stacks.fan);
    const slider = part("div", "map-slider", sheet);
    Object.assign(this.#frame, { tabIndex: 0, role: "application" });
    this.#frame.ariaLabel = `Map. Arrow keys move, Enter picks, plus and minus zoom, and L lifts the ${lifts}.`;
    this.#frame.append(slider);
    this.#lift.ariaPressed = "false";
    this.tools.append(
      this.#tool("+", "Zoom in (+)", () => this.camera.zoom(ZOOM_STEP)),
      this.#tool("−", "Zoom out (−)", () => this.camera.zoom(1 / ZOOM_STEP)),
      this.#tool("Whole map", "Show the whole map", () => this.camera.lookAt([])),
      this.#lift,
    );
    parent.append(this.#frame, this.tools);
    this.camera = new Camera(this.#frame, slider, sheet, size);
    this.camera.onmove = () => this.ground.follow(() => this.camera.corners);
    this.camera.zoom(1);
    this.#followPointer();
    this.#frame.addEventListener("keydown", (event) => this.#onKey(event));
    this.#frame.addEventListener("wheel", (event) => {
      if (sharesWheel && !event.ctrlKey) return; // A pinch on a touchpad sets this key too.
      event.preventDefault();
      const notches = Math.max(-1, Math.min(1, event.deltaY / (event.ctrlKey || event.deltaMode ? 25 : 100)));
      this.camera.zoom(1.2 ** -notches, this.camera.under(event));
    });
  }

  /**
   * @param {Layer | "cursor"} layer
   * @param {SVGElement[]} shapes
   */
  draw(layer, shapes) {
    this.#layers.get(layer)?.replaceChildren(...shapes);
  }

  /**
   * Put the keyboard's cursor here, and bring it into view.
   * @param {Point} point
   */
  goTo(point) {
    this.#cursor = point;
    this.camera.reveal([point]);
    this.draw("cursor", [ring(point, 50, "casing"), ring(point, 50, "")]);
  }

  focus() {
    this.#frame.focus({ preventScroll: true });
  }

  #followPointer() {
    const frame = this.#frame;
    /** @type {{pointing: Pointing, last: PointerEvent, holds: "" | "map" | "counter" | "pen", path: Point[]} | null} */
    let press = null;
    frame.addEventListener("pointerdown", (event) => {
      if (event.button > 1) return;
      press = { pointing: this.#pointing(event), last: event, holds: event.button ? "map" : "", path: [this.camera.under(event)] };
      frame.setPointerCapture(event.pointerId);
    });
    frame.addEventListener("pointermove", (event) => {
      if (!press) return this.hands?.hover(this.#pointing(event));
      const [dx, dy] = [event.clientX - press.last.clientX, event.clientY - press.last.clientY];
      if (!press.holds && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
      if (this.hands?.stroke && !event.shiftKey) press.holds ||= "pen";
      press.holds ||= press.pointing.counter && this.hands?.grab(press.pointing) ? "counter" : "map";
      press.last = event;
      if (press.holds === "map") return this.camera.pan(dx, dy);
      const point = this.camera.under(event);
      if (press.holds === "pen") return this.hands?.stroke?.((press.path = [...press.path, point]), false);
      this.hands?.hover({ point });
      this.draw("cursor", press.pointing.counter ? [image(press.pointing.counter.picture, point)] : []);
    });
    frame.addEventListener("pointerup", (event) => {
      if (press?.holds === "counter") this.#pick({ point: this.camera.under(event) });
      else if (press?.holds === "pen") this.hands?.stroke?.(press.path, true);
      else if (press?.holds === "") this.#pick(press.pointing);
    });
    frame.addEventListener("lostpointercapture", () => {
      press = null;
      this.draw("cursor", []);
    });
    frame.addEventListener("pointerleave", () => this.hands?.hover(null));
    frame.addEventListener("contextmenu", (event) => {
      if (!this.hands) return;
      event.preventDefault();
      this.hands.cancel();
    });
  }

  /**
   * @param {PointerEvent} event
   * @returns {Pointing}
   */
  #pointing(event) {
    const isFanned = event.target instanceof Node && this.stacks.fan.contains(event.target);
    const adds = event.shiftKey || event.ctrlKey || event.metaKey;
    return { point: this.camera.under(event), counter: this.stacks.counterOf(event.target), isFanned, adds };
  }

  /** @param {Pointing} pointing */
  #pick(pointing) {
    if (this.hands) this.hands.pick(pointing);
    else this.stacks.fanOut(pointing.isFanned ? undefined : pointing.counter?.at);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const way = ARROW_KEYS[event.key];
    const point = this.#cursor && this.camera.shows(this.#cursor) ? this.#cursor : this.camera.centre;
    if (way && this.hands && !event.shiftKey) {
      const next = this.hands.step(point, ...way);
      this.goTo(next);
      this.hands.hover({ point: next, counter: this.stacks.at(next).at(-1) });
    } else if (way) this.camera.pan(-way[0] * KEY_PAN, -way[1] * KEY_PAN);
    else if (event.key === "Enter" || event.key === " ") {
      this.#pick({ point, counter: this.stacks.at(point).at(-1), adds: event.shiftKey });
    } else if (event.key === "+" || event.key === "=") this.camera.zoom(ZOOM_STEP);
    else if (event.key === "-") this.camera.zoom(1 / ZOOM_STEP);
    else if (event.key.toLowerCase() === "l") this.#toggleLift();
    else return;
    event.preventDefault();
  }

  #toggleLift() {
    this.#lift.ariaPressed = String(this.#frame.classList.toggle("lifted"));
  }

  /**
   * @param {string} text
   * @param {string} title
   * @param {() => void} onclick
   */
  #tool(text, title, onclick) {
    return Object.assign(document.createElement("button"), { type: "button", textContent: text, title, onclick });
  }
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {Node[]} children
 */
function part(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}
