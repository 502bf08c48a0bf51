// What has happened, played again on the map step by step.

import { button, el, fill } from "../dom.js";
import { MOVES } from "./surface.js";
import { diceRow, eventLine } from "./widgets.js";

/**
 * @typedef {import("./records.js").Happening} Happening
 * @typedef {import("./records.js").Token} Token
 * @typedef {{heading: string, events: Happening[], tokens: Token[]}} Step
 * @typedef {{steps: Step[], verified: string}} Reel
 */

const PAUSES = { combat: 2400, dice: 1100, place: 120, other: 600 };
const MOST_LINES = 12;
const FAST = "fast replays";
const HASTE = 3;
const CORNERS = ["bottom right", "top right", "top left", "bottom left"];
/** What the dice leave clear round a place where something happens, in pixels of the map. */
const ELBOW_ROOM = 90;

export class Replay {
  body = el("div", { class: "body" });
  footer = el("footer");
  /** The dice, large, over the map. */
  card = el("div", { class: "throw", hidden: true });
  #board;
  #chapter = 0;
  #step = 0;
  /** @type {Map<number, Reel>} */
  #reels = new Map();
  #timer = 0;
  #slider = el("input", { type: "range", min: 0, "aria-label": "The whole game", onchange: ({ target }) => this.#manually(() => this.open(target.valueAsNumber)) });
  #fast = el("input", { type: "checkbox", checked: localStorage.getItem(FAST) === "true", onchange: ({ target }) => localStorage.setItem(FAST, target.checked) });
  #about = el("div");
  #lines = el("ol", { class: "news steps" });
  #toggle = button("Play", () => (this.#timer ? this.stop() : this.run()));

  /** @param {import("./screen.js").Screen} board */
  constructor(board) {
    this.#board = board;
    fill(this.body, el("div", { class: "scroll" }, el("label", {}, "The whole game", this.#slider), el("label", {}, this.#fast, "Fast")), this.#about, this.#lines);
    fill(
      this.footer,
      button("◀", () => this.#manually(() => this.#move(-1)), { "aria-label": "Step back", title: "Step back (,)" }),
      this.#toggle,
      button("▶", () => this.#manually(() => this.#move(1)), { "aria-label": "Step on", title: "Step on (.)" }),
      button("Back to play", () => board.inTurn(() => board.showPlay()), { class: "primary" }),
    );
  }

  /** The game has changed, and so may its last chapters have. */
  forget() {
    this.#reels.clear();
  }

  /**
   * All that happens from a chapter on.
   * @param {number} first
   */
  async eventsFrom(first) {
    const events = [];
    for (let chapter = first; chapter < this.#board.view.chapters.length; chapter++) {
      events.push(...(await this.#reel(chapter)).steps.flatMap((step) => step.events));
    }
    return events;
  }

  /**
   * @param {number} chapter
   * @param {boolean} [atEnd]
   */
  async open(chapter, atEnd = false) {
    const { chapters } = this.#board.view;
    const { steps, verified } = await this.#reel(chapter);
    const { title, comment } = chapters[chapter];
    this.#chapter = chapter;
    Object.assign(this.#slider, { max: chapters.length - 1, value: chapter, ariaValueText: title });
    fill(this.#about, el("h3", {}, title), comment && el("blockquote", {}, comment), el("p", { class: "quiet" }, verified));
    fill(this.#lines, steps.map(({ events }, index) => {
      const more = events.length > MOST_LINES && el("li", {}, `And ${events.length - MOST_LINES} more.`);
      const lines = index ? events.slice(0, MOST_LINES).map(eventLine) : el("li", {}, "The position before.");
      return el("li", { onclick: () => this.#manually(() => this.#show(index)) }, el("ul", {}, lines, more));
    }));
    this.#show(atEnd ? steps.length - 1 : 0);
  }

  /** Play on by itself, and at the end go back to play. */
  run(pause = PAUSES.other) {
    this.#toggle.textContent = "Pause";
    const timer = (this.#timer = setTimeout(() => this.#board.inTurn(async () => {
      if (timer !== this.#timer) return;
      if (!(await this.#move(1))) return this.#board.showPlay();
      const runOn = () => timer === this.#timer && this.run(pauseAfter(this.#steps[this.#step].events));
      this.#board.surface.view.ground.laid.then(runOn); // The step may have gone to ground that is not drawn yet.
    }, false), this.#fast.checked ? pause / HASTE : pause));
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#toggle.textContent = "Play";
  }

  /** @param {number} way */
  stepBy(way) {
    this.#manually(() => this.#move(way));
  }

  get #steps() {
    return this.#reels.get(this.#chapter)?.steps ?? [];
  }

  /** @param {() => unknown} work */
  #manually(work) {
    this.stop();
    this.#board.inTurn(work);
  }

  /**
   * @param {number} way 1 or -1.
   * @returns {Promise<boolean>} Whether there was a step that way.
   */
  async #move(way) {
    const chapter = this.#chapter + way;
    if (this.#steps[this.#step + way]) this.#show(this.#step + way, way > 0);
    else if (this.#board.view.chapters[chapter]) await this.open(chapter, way < 0);
    else return false;
    return true;
  }

  /** @param {number} index */
  #show(index, slides = false) {
    const { surface } = this.#board;
    const { heading, events, tokens } = this.#steps[index];
    this.#step = index;
    this.#board.setHeading(heading, "You are watching a replay.");
    surface.view.stacks.fanOut();
    surface.show(tokens);
    surface.happenings(events);
    const still = events.flatMap(({ kind, path = [], units = [] }) => (path.length && kind !== "place" ? [] : units));
    surface.view.draw("marks", still.length > MOST_LINES ? [] : surface.spots(still, "noted"));
    this.#board.overlays.inspectAgain();
    const [lead = [], ...others] = events.map(({ path = [], units = [] }) => surface.points(path.length ? path : units)).filter((points) => points.length);
    if (lead.length) surface.view.camera.reveal(events.some(({ dice }) => dice) ? lead : [lead, ...others].flat());
    if (slides) surface.slide(events);
    [...this.#lines.children].forEach((line, number) => (line.ariaCurrent = number === index ? "step" : null));
    this.#lines.children[index].scrollIntoView({ block: "nearest" });
    const { dice, column, result, text } = events.find((event) => event.dice) ?? {};
    this.card.hidden = !dice;
    if (!dice) return;
    fill(this.card, column && el("strong", {}, column), diceRow(dice), result && result !== "-" && el("strong", {}, result), el("p", {}, text));
    this.#keepCardOff(surface.points(events.flatMap(({ path = [], units = [] }) => [...path, ...units])));
  }

  /** @param {import("./records.js").Point[]} action The card goes to the first corner where it hides least of it. */
  #keepCardOff(action) {
    const { camera } = this.#board.surface.view;
    const hidden = CORNERS.map((corner) => {
      this.card.dataset.corner = corner;
      const { left, top, right, bottom } = this.card.getBoundingClientRect();
      const [low, high] = [camera.under({ clientX: left, clientY: top }), camera.under({ clientX: right, clientY: bottom })];
      return action.filter((point) => point.every((at, axis) => at > low[axis] - ELBOW_ROOM && at < high[axis] + ELBOW_ROOM)).length;
    });
    this.card.dataset.corner = CORNERS[hidden.indexOf(Math.min(...hidden))];
  }

  /** @param {number} chapter */
  async #reel(chapter) {
    const reel = this.#reels.get(chapter) ?? reelOf(await this.#board.source.recording(chapter));
    this.#reels.set(chapter, reel);
    return reel;
  }
}

/** @param {Happening[]} events */
function pauseAfter(events) {
  if (events.some(({ result }) => result)) return PAUSES.combat;
  if (events.some(({ dice }) => dice)) return PAUSES.dice;
  return events.every(({ kind }) => kind === "place") ? PAUSES.place : PAUSES.other;
}

/** @param {Happening[]} events */
export function isWorthWatching(events) {
  return events.some(({ kind, dice }) => dice || MOVES.includes(kind));
}

/**
 * A step for each order, and one for each roll. The counters change at the last roll of a set.
 * @param {import("./records.js").Recording} recording
 * @returns {Reel}
 */
function reelOf({ frames, verified }) {
  /** @type {Step[]} */
  const steps = [];
  const tokens = new Map();
  for (const { heading, events, changed, gone } of frames) {
    const before = steps.at(-1);
    for (const key of [...gone, ...changed.map((token) => token.key)]) tokens.delete(key);
    for (const token of changed) tokens.set(token.key, token);
    const after = { heading, tokens: [...tokens.values()] };
    const starts = [0, ...events.flatMap(({ dice }, index) => (dice ? index : [])).slice(1)];
    if (before && !events.length && steps.length > 1) Object.assign(before, after);
    else steps.push(...starts.map((start, n) => ({ ...((starts[n + 1] && before) || after), events: events.slice(start, starts[n + 1]) })));
  }
  return { steps, verified };
}
