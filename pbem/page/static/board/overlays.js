// What can be laid over the map, and what is under the pointer.

import { el, fill, showError } from "../dom.js";
import { face } from "./widgets.js";

/** @typedef {import("./records.js").Area} Area */

/** @type {Record<string, string>} */
const CAPTIONS = {
  play: "play area",
  "set-up": "set-up zones",
  entry: "entry hexes",
  supply: "supply",
  command: "command ranges",
  control: "zones of control",
  range: "ranges",
  proposal: "proposed terrain",
};
const LINGER = 250;
/** The kinds of feature that were the same earlier in the game. */
const LASTING = ["terrain", "route", "hexside", "victory"];
/** The strip goes to the top while it is about a place this near the foot of the map, in pixels of the screen. */
const STRIP_ROOM = 170;

export class Overlays {
  #list = el("div");
  menu = el("details", { class: "overlays", ontoggle: () => this.refresh().catch(showError) }, el("summary", { class: "button" }, "Show"), this.#list);
  inspector = el("div", { class: "inspector", "aria-live": "polite", hidden: true });
  /** @type {Area[]} */
  #areas = [];
  /** @type {string[]} */
  #picked = [];
  #shown = new Set();
  #place = "";
  #timer = 0;
  #board;

  /** @param {import("./screen.js").Screen} board */
  constructor(board) {
    this.#board = board;
  }

  /** The position has changed. */
  async refresh() {
    this.inspectAgain();
    const isWanted = this.menu.open || this.#shown.size || this.#board.surface.isTabletop;
    this.#areas = isWanted ? await this.#board.source.areas() : [];
    const captions = [...new Set(this.#areas.map((area) => this.#caption(area)))];
    const onchange = (/** @type {string} */ caption) => {
      if (!this.#shown.delete(caption)) this.#shown.add(caption);
      this.#draw();
    };
    const boxes = captions.map((it) => el("label", {}, el("input", { type: "checkbox", checked: this.#shown.has(it), onchange: () => onchange(it) }), it));
    fill(this.#list, boxes.length ? boxes : "There is nothing to show now.");
    this.#draw();
  }

  /** @param {string[]} units On a tabletop, their own ranges and zones are shown unasked. */
  highlight(units) {
    this.#picked = units;
    this.#board.surface.view.draw("sights", []);
    if (this.#board.surface.isTabletop) this.#draw();
  }

  /** @param {string} place */
  inspect(place) {
    if (place === this.#place) return;
    this.#place = place;
    this.inspectAgain();
  }

  /** Say what is now in the place under the pointer. */
  inspectAgain() {
    const [place, { surface, source, isPlaying }] = [this.#place, this.#board];
    const ground = el("ul");
    const tokens = surface.tokens.filter((token) => token.place === place).reverse();
    const [{ camera }, [, y] = [0, 0]] = [surface.view, surface.locate(place)];
    this.inspector.hidden = !place;
    this.inspector.classList.toggle("aloft", (camera.corners[1][1] - y) * camera.scale < STRIP_ROOM);
    const names = surface.isTabletop && tokens.map((token) => ` ${token.name}`).join(";");
    fill(this.inspector, el("div", { class: "counters" }, tokens.map((token) => face(source, token))), el("div", {}, el("b", {}, place), names, ground));
    clearTimeout(this.#timer);
    surface.view.draw("sights", []);
    const viewer = surface.isTabletop && !this.#picked.length && isPlaying && tokens.find((token) => token.unit);
    const look = async () => {
      const sights = viewer ? await source.sights(viewer.unit) : [];
      if (place === this.#place) surface.view.draw("sights", sights.map((sight) => surface.sight(sight)));
    };
    const describe = async () => {
      const features = (await source.features(place)).filter(({ kind }) => isPlaying || LASTING.includes(kind));
      const distinct = new Map(features.map((it) => [`${it.name}: ${it.effect}`, it]));
      fill(ground, [...distinct.values()].map(({ name, effect }) => el("li", {}, name, effect && el("span", {}, `: ${effect}`))));
    };
    if (place) this.#timer = setTimeout(() => Promise.all([describe(), look()]).catch(() => ground.remove()), LINGER);
  }

  #draw() {
    const { surface, view, isPlaying } = this.#board;
    const isOwn = (/** @type {Area} */ { kind, side, units }) =>
      units.length ? units.some((unit) => this.#picked.includes(unit)) : kind === "proposal" || (kind === "set-up" && side === view.side);
    const areas = this.#areas.filter((area) => isPlaying && (this.#shown.has(this.#caption(area)) || (surface.isTabletop && isOwn(area))));
    surface.view.draw("areas", areas.flatMap((area) => surface.area(area, `area ${area.kind} ${area.side === view.side ? "own" : "other"}`)));
  }

  /** @param {Area} area */
  #caption({ kind, side }) {
    return `${this.#board.setting.sides[side] ?? "The"} ${CAPTIONS[kind] ?? kind}`;
  }
}
