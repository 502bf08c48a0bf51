// The counters on a map. Only a stack that has changed is drawn again.

import { image, label, line, shape } from "./shapes.js";

/**
 * @typedef {import("./shapes.js").Point} Point
 * @typedef {import("./shapes.js").Picture} Picture
 */

/**
 * @typedef {object} Counter
 * @property {string} key
 * @property {string} name
 * @property {Point} at
 * @property {Picture} picture
 * @property {Picture[]} tags
 * @property {number} facing
 * @property {string} [look] Classes for it.
 * @property {string} [caption] It is written above it.
 */

const STACK_OFFSET = 7;
const FAN_COLUMNS = 6;
const FAN_GAP = 10;

export class Stacks {
  element = shape("g", { class: "stacks" });
  fan = shape("g", { class: "fan" });
  /** @type {Map<string, {counters: Counter[], drawn: string, element: SVGElement}>} */
  #stacks = new Map();
  #size;
  #areFigures;

  /**
   * @param {Point} size Of the board.
   * @param {boolean} areFigures They have round bases, and their tags go beneath them.
   */
  constructor(size, areFigures) {
    this.#size = size;
    this.#areFigures = areFigures;
  }

  /** @param {Counter[]} counters The bottom of each stack first. */
  show(counters) {
    /** @type {Map<string, Counter[]>} */
    const wanted = new Map();
    for (const counter of counters) wanted.set(`${counter.at}`, [...(wanted.get(`${counter.at}`) ?? []), counter]);
    for (const [at, { element }] of this.#stacks) {
      if (!wanted.has(at) && this.#stacks.delete(at)) element.remove();
    }
    for (const [at, stack] of wanted) {
      const drawn = stack.map((it) => [it.key, it.name, it.facing, it.tags.map((tag) => tag.href)]).join();
      const shown = this.#stacks.get(at);
      if (shown?.drawn === drawn) {
        const changed = stack.filter(({ look }, level) => look !== shown.counters[level].look);
        for (const it of changed) shown.element.children[stack.indexOf(it)].setAttribute("class", `counter ${it.look ?? ""}`);
        shown.counters = stack;
        const comesToFront = this.#areFigures ? !stack.every(isMarker) : changed.some(({ look }) => look); // Neighbours overlap.
        if (comesToFront) this.element.append(shown.element);
        continue;
      }
      shown?.element.remove();
      const element = this.#drawStack(stack);
      this.element[stack.every(isMarker) ? "prepend" : "append"](element);
      this.#stacks.set(at, { counters: stack, drawn, element });
    }
  }

  /** @param {Point} point */
  at(point) {
    return this.#stacks.get(`${point}`)?.counters ?? [];
  }

  /** @param {EventTarget | null} target */
  counterOf(target) {
    const key = target instanceof Element && target.closest("[data-key]")?.getAttribute("data-key");
    return key ? [...this.#stacks.values()].flatMap((it) => it.counters).find((it) => it.key === key) : undefined;
  }

  /**
   * Lay a stack out side by side, or with no point put it back.
   * @param {Point} [at]
   */
  fanOut(at) {
    const stack = at ? this.at(at).toReversed() : [];
    if (!at || stack.length < 2) return this.fan.replaceChildren();
    const step = stack[0].picture.width + FAN_GAP;
    const columns = Math.min(FAN_COLUMNS, stack.length);
    const [width, height] = [columns, Math.ceil(stack.length / columns)].map((count) => count * step + FAN_GAP);
    const x = Math.max(0, Math.min(at[0] - width / 2, this.#size[0] - width));
    const y = at[1] - height - step * 0.6 > 0 ? at[1] - height - step * 0.6 : at[1] + step * 0.6;
    const middle = (/** @type {number} */ index) => (FAN_GAP + step) / 2 + index * step;
    this.fan.replaceChildren(
      line(at, [at[0], y + height / 2], ""),
      shape("rect", { x, y, width, height, rx: FAN_GAP }),
      ...stack.map((it, n) => this.#drawCounter(it, [x + middle(n % columns), y + middle(Math.floor(n / columns))])),
    );
  }

  /**
   * Bring counters that are already shown at the end of a path along it.
   * @param {string[]} keys
   * @param {Point[]} path
   * @param {number} duration In milliseconds.
   */
  slide(keys, path, duration) {
    const [x, y] = path[path.length - 1];
    const frames = path.map((point) => ({ translate: `${point[0] - x}px ${point[1] - y}px` }));
    for (const element of this.#stacks.get(`${x},${y}`)?.element.children ?? []) {
      if (keys.includes(element.getAttribute("data-key") ?? "")) element.animate(frames, { duration, easing: "ease-out" });
    }
  }

  /** @param {Counter[]} stack */
  #drawStack(stack) {
    const offset = Math.min(STACK_OFFSET, 24 / stack.length);
    return shape("g", {}, ...stack.map((counter, level) => {
      const rise = (level - (stack.length - 1) / 2) * offset;
      return this.#drawCounter(counter, [counter.at[0] + rise, counter.at[1] - rise]);
    }));
  }

  /**
   * @param {Counter} counter
   * @param {Point} at
   */
  #drawCounter({ key, name, picture, tags, facing, look = "", caption }, [x, y]) {
    const { width, height } = picture;
    const rx = this.#areFigures ? width / 2 : width / 12;
    const face = image(picture, [0, 0]);
    if (facing) face.setAttribute("transform", `rotate(${facing})`);
    const tagAt = (/** @type {Picture} */ tag, /** @type {number} */ index) => /** @type {Point} */ (
      this.#areFigures ? [0, height / 2 + index * tag.height] : [width / 2 - tag.width / 3, (index + 0.3) * tag.height - height / 2]
    );
    return shape(
      "g",
      { "data-key": key, class: `counter ${look}`, transform: `translate(${x} ${y})` },
      shape("title", {}, name),
      shape("rect", { x: -width / 2, y: -height / 2, width, height, rx }),
      face,
      ...tags.map((tag, index) => image(tag, tagAt(tag, index))),
      caption ? label([0, -height / 2 - 14], caption, "caption") : "",
    );
  }
}

/** @param {Counter} counter */
function isMarker({ look = "" }) {
  return look.split(" ").includes("marker");
}
