// Giving orders: the map and the panel report what the player does, and this does it, one thing at a time.

import { el, fill } from "../dom.js";
import { field, formDialog, input } from "../forms.js";
import { follow, light, preview } from "./lights.js";
import { footerOf, panelOf } from "./panel.js";
import { Selection } from "./selection.js";
import { capitalised, keepingFocus } from "./widgets.js";

/**
 * @typedef {import("./records.js").Offer} Offer
 * @typedef {import("./records.js").View} View
 * @typedef {import("./records.js").Happening} Happening
 * @typedef {{order: string, verb?: string, label?: string}} Given
 * @typedef {import("../mapview/view.js").Pointing} Pointing
 */

export class Play {
  body = el("div", { class: "body" });
  footer = el("footer");
  /** @type {Happening[]} What came of the last order, or what has happened since. */
  news = [];
  #board;
  #visited = "";

  /**
   * @param {import("./screen.js").Screen} board
   * @param {View} view
   */
  constructor(board, view) {
    this.#board = board;
    this.source = board.source;
    this.surface = board.surface;
    this.setting = board.setting;
    this.selection = new Selection(this.source, this.surface, view);
  }

  /**
   * Start from a new position.
   * @param {View} view
   * @param {Happening[]} news
   */
  async begin(view, news) {
    const before = this.selection;
    const box = before.view.tokens.find((token) => token.unit === before.units[0] && !this.surface.locate(token.place))?.place;
    const selection = (this.selection = new Selection(this.source, this.surface, view));
    this.news = news;
    this.surface.view.stacks.fanOut();
    this.surface.tokens = view.tokens;
    this.surface.happenings(news, "past");
    const next = view.heading === before.view.heading && view.tokens.find((it) => it.place === box && selection.ready.has(it.unit));
    const canMoveOn = view.offers.some(({ verb, units }) => verb === "move" && units.includes(before.units[0]));
    const hasArrived = box && view.heading === before.view.heading && this.surface.locate(before.units[0]) && canMoveOn;
    const movers = view.choice && view.offers.find((offer) => offer.path.length)?.units;
    if (movers && view.choice?.kind === "retreat") await selection.choose(movers);
    else if (hasArrived) await selection.choose(before.units, "move");
    else if (next) await selection.choose([next.unit], before.verb);
    this.#draw();
    this.#seek(next || hasArrived ? this.#lit() : this.action());
  }

  /** The places or units where there is something to do, or else where the player's units are. */
  action() {
    const { view, ready } = this.selection;
    const own = view.tokens.filter((token) => token.side === view.side).map((token) => token.place);
    const places = view.offers.map(({ target, path }) => target || (path.at(-1) ?? ""));
    const all = view.tokens.map((token) => token.place);
    const choices = [view.choice ? [view.choice.place] : [], [...ready], places, own, all];
    return choices.find((names) => this.surface.points(names).length) ?? [];
  }

  get sequels() {
    return this.#board.sequels;
  }

  // What the player does

  /** @param {Pointing} pointing */
  pick(pointing) {
    return this.#act(async () => {
      const offer = await this.selection.pick(pointing);
      if (offer) await this.#order(offer);
    });
  }

  /** @param {Pointing} pointing */
  grab({ counter, isFanned }) {
    const { selection, surface } = this;
    const token = surface.token(counter?.key ?? "");
    if (!token || token.side !== selection.view.side || selection.view.waiting !== "orders") return false;
    const stack = surface.unitsAt(token.place).filter((it) => it.side === token.side).map((it) => it.unit);
    surface.view.stacks.fanOut();
    if (isFanned) this.choose([token.unit]);
    else if (!stack.some((unit) => selection.units.includes(unit))) this.#act(() => this.selection.chooseStack(stack));
    return true;
  }

  /** @param {Pointing | null} pointing */
  hover(pointing) {
    if (pointing) follow(this.surface, this.selection, pointing);
  }

  /** @param {Offer} [offer] */
  preview(offer) {
    this.surface.view.draw("pointer", offer ? preview(this.surface, this.selection, offer) : []);
  }

  /**
   * @param {string[]} units
   * @param {string} [verb]
   */
  choose(units, verb) {
    return this.#act(async () => {
      await this.selection.choose(units, verb);
      this.#seek(this.surface.points(units).length ? units : this.#lit());
    });
  }

  /** @param {string} unit */
  toggle(unit) {
    return this.#act(() => this.selection.toggle([unit]));
  }

  /** @param {Offer} offer */
  aim({ units, target }) {
    return this.#act(async () => {
      const { surface, selection } = this;
      const victim = surface.token(target);
      const others = victim ? [victim] : surface.unitsAt(target).filter(({ side }) => side !== selection.view.side);
      await selection.choose(units);
      await selection.aimAt(victim?.place ?? target, others.map((token) => token.unit));
      this.#seek([target]);
    });
  }

  /** @param {Offer} offer It is given at once, unless something could be added to it. */
  press(offer) {
    return this.#act(async () => {
      if (offer.has_details && !this.selection.units.length) await this.selection.choose(offer.units);
      if (await this.selection.consider(offer)) await this.#order(offer);
    });
  }

  /**
   * @param {import("./records.js").Detail} detail
   * @param {string} value
   */
  toggleDetail(detail, value) {
    return this.#act(() => this.selection.toggleDetail(detail, value));
  }

  /** @param {import("./records.js").Detail} detail Its value is to be pointed out on the map. */
  ask(detail) {
    return this.#act(() => {
      const { aim } = this.selection;
      if (aim) aim.asked = aim.asked?.name === detail.name ? null : detail;
      this.surface.view.focus();
    });
  }

  /** Pick the next unit that is ready, with its stack. */
  next() {
    return this.#act(async () => {
      const { view, ready } = this.selection;
      const places = [...new Set(view.tokens.filter((token) => ready.has(token.unit)).map((token) => token.place))].sort();
      this.#visited = places.find((place) => place > this.#visited) ?? places[0] ?? "";
      const stack = this.surface.unitsAt(this.#visited).filter((token) => token.side === view.side).map((token) => token.unit);
      const isBox = !this.surface.locate(this.#visited);
      await this.selection.chooseStack(isBox ? stack.filter((unit) => ready.has(unit)).slice(0, 1) : stack);
      const [point] = this.surface.points([this.#visited, ...this.#lit()]);
      if (point) this.surface.view.goTo(point);
      this.surface.view.focus();
    });
  }

  cancel() {
    return this.#act(() => this.selection.stepBack());
  }

  /** @param {Given} offer */
  give(offer) {
    return this.#board.inTurn(() => this.#order(offer));
  }

  endPhase() {
    return this.#board.inTurn(() => {
      const ending = this.selection.view.offers.find(({ verb }) => verb === "end");
      return ending && this.#order(ending);
    });
  }

  undo() {
    return this.#board.inTurn(() => this.selection.view.orders.length && this.#board.change("undo"));
  }

  roll() {
    return this.#board.inTurn(() => this.#board.change("roll"));
  }

  /** @param {Given} offer If it can take a remark, that is asked for first. */
  async #order({ order, verb = "", label = order }) {
    const board = this.#board;
    if (!this.setting.remark_verbs.includes(verb)) return board.change("order", { order });
    const give = (/** @type {Record<string, string>} */ { remark }) =>
      new Promise((done, fail) => board.inTurn(() => board.change("order", { order, remark }).then(done, fail)));
    const remark = field("A remark for your opponent (optional)", input("remark"), this.setting.help[verb]);
    formDialog(label, capitalised(verb), give, remark);
  }

  /** @param {() => unknown} work */
  #act(work) {
    return this.#board.inTurn(async () => {
      const selection = this.selection;
      await work();
      if (selection === this.selection && this.#board.isPlaying) this.#draw();
    });
  }

  #lit() {
    return [...this.selection.destinations.map((offer) => offer.path[offer.path.length - 1]), ...this.selection.strikes.map((offer) => offer.target)];
  }

  /** @param {string[]} names Unless some are in view already, go to them. */
  #seek(names) {
    const [points, { camera }] = [this.surface.points(names), this.surface.view];
    if (points.length && !points.some((point) => camera.shows(point))) camera.reveal(points);
  }

  #draw() {
    const toMap = () => this.surface.view.focus();
    const toOrder = () => (/** @type {HTMLElement | null} */ (this.body.querySelector(".aimed .offer")) ?? this.surface.view).focus();
    light(this.surface, this.selection);
    keepingFocus(this.body, () => fill(this.body, panelOf(this)), toOrder);
    keepingFocus(this.footer, () => fill(this.footer, footerOf(this)), toMap);
    this.#board.overlays.highlight(this.selection.units);
  }
}
