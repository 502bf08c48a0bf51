// One board on the screen: the map, and beside it either play or a replay.

import { button, el, fill, showError } from "../dom.js";
import { Overlays } from "./overlays.js";
import { Play } from "./play.js";
import { showBoxes, showCharts, showControls, showRules, showStandingOrders } from "./reference.js";
import { isWorthWatching, Replay } from "./replay.js";
import { Surface } from "./surface.js";
import { prose } from "./widgets.js";

/**
 * @typedef {import("./source.js").Source} Source
 * @typedef {import("./source.js").State} State
 * @typedef {import("./records.js").Happening} Happening
 * @typedef {{tools: HTMLElement[], banner?: HTMLElement, onChange: () => unknown, reopen: () => unknown,
 *   sequels: (setting: import("./records.js").Setting) => (HTMLElement | "")[]}} Host What surrounds a board, and can follow its game.
 */

export class Screen {
  element = el("div", { class: "board" });
  isPlaying = true;
  #heading = el("h2");
  #prompt = el("p", { class: "prompt", role: "status" });
  #panel = el("div", { class: "mode" });
  #host;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #queued = 0;
  /** @type {Happening[]} */
  #news = [];
  /** The last chapter that has been played to the player. */
  #watched = -1;

  /**
   * @param {Element} parent
   * @param {Source} source
   * @param {import("./records.js").Setting} setting
   * @param {State} state
   * @param {Host} host
   */
  static async open(parent, source, setting, state, host) {
    const screen = new Screen(parent, source, setting, state.view, host);
    screen.surface.tokens = state.view.tokens;
    screen.surface.lookAt(screen.play.action());
    await screen.inTurn(() => screen.#take(state));
    return screen;
  }

  /**
   * @param {Element} parent
   * @param {Source} source
   * @param {import("./records.js").Setting} setting
   * @param {import("./records.js").View} view
   * @param {Host} host
   */
  constructor(parent, source, setting, view, host) {
    this.source = source;
    this.setting = setting;
    this.view = view;
    this.#host = host;
    const field = el("div", { class: "map-pane" });
    fill(parent, this.element);
    fill(this.element, field, el("aside", {}, host.banner, el("header", {}, this.#heading, this.#prompt), this.#panel));
    this.surface = new Surface(field, setting.layout, source);
    this.overlays = new Overlays(this);
    this.play = new Play(this, view);
    this.replay = new Replay(this);
    const { view: map } = this.surface;
    map.tools.append(
      this.overlays.menu,
      button("Replay", () => this.inTurn(() => this.#showReplay(Math.min(this.view.first_news, this.view.chapters.length - 1)))),
      button("Charts", () => showCharts(this)),
      button("Rules", () => showRules(this)),
      button("Off the map", () => showBoxes(this)),
      button("Standing orders", () => showStandingOrders(this)),
      ...host.tools,
      button("?", showControls, { "aria-label": "Mouse and keys" }),
    );
    field.append(this.overlays.inspector, this.replay.card, el("p", { class: "provenance" }, setting.layout.notice));
    map.hands = {
      pick: (pointing) => (this.isPlaying ? this.play.pick(pointing) : map.stacks.fanOut(pointing.counter?.at)),
      grab: (pointing) => this.isPlaying && this.play.grab(pointing),
      cancel: () => this.isPlaying && this.play.cancel(),
      step: (from, dx, dy) => this.surface.step(from, dx, dy),
      hover: (pointing) => {
        this.overlays.inspect(pointing ? this.play.selection.placeOf(pointing) : "");
        if (this.isPlaying) this.play.hover(pointing);
      },
    };
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    if (document.activeElement === document.body) map.focus();
  }

  /**
   * Do something once all that the player asked for earlier is done, and show any refusal.
   * @param {() => unknown} work
   * @param {boolean} [isAwaited] By the player, who is shown that it is under way.
   */
  inTurn(work, isAwaited = true) {
    const count = (/** @type {number} */ change) => {
      this.#queued += isAwaited ? change : 0;
      this.element.ariaBusy = this.#queued ? "true" : null;
    };
    count(1);
    return (this.#queue = this.#queue.then(() => this.element.isConnected && work()).catch(showError).finally(() => count(-1)));
  }

  /**
   * @param {"order" | "undo" | "roll"} deed
   * @param {{order: string, remark?: string}} [given]
   */
  async change(deed, given) {
    try {
      await this.#take(await this.source.change(deed, given));
    } catch (error) {
      await this.refresh(); // Another window may have been quicker, and a roll that fails may have signed.
      throw error;
    } finally {
      this.#host.onChange();
    }
  }

  async refresh() {
    await this.#take(await this.source.look());
  }

  /** As `refresh`, but what is picked stays picked if the word of a change was itself out of date. */
  async catchUp() {
    const state = await this.source.look();
    if (JSON.stringify(state.view) !== JSON.stringify(this.view)) await this.#take(state);
    this.element.dataset.version = state.version;
  }

  /**
   * @param {string} heading
   * @param {string} prompt
   */
  setHeading(heading, prompt) {
    const phase = heading.split(" · ").at(-1);
    this.#heading.textContent = heading;
    fill(this.#prompt, prose(prompt.replace(`${phase}: `, "").replace(/^`?./, (first) => first.toUpperCase())));
  }

  async showPlay() {
    this.#setMode(this.play);
    this.setHeading(this.view.heading, this.view.prompt);
    await this.play.begin(this.view, this.#news);
    this.overlays.refresh().catch(showError);
  }

  /** What there is to do once the game is over. */
  get sequels() {
    const watch = () => this.inTurn(() => this.#showReplay(0).then(() => this.replay.run()));
    return [...this.#host.sequels(this.setting), button("Watch the whole game", watch)];
  }

  /** @param {number} chapter */
  async #showReplay(chapter) {
    this.#setMode(this.replay);
    for (const layer of /** @type {const} */ (["areas", "reach", "marks", "pointer"])) this.surface.view.draw(layer, []);
    await this.replay.open(chapter);
  }

  /** @param {Play | Replay} mode */
  #setMode(mode) {
    this.replay.stop();
    this.replay.card.hidden = true;
    this.isPlaying = mode === this.play;
    this.element.dataset.mode = this.isPlaying ? "play" : "replay";
    this.element.dataset.waiting = this.view.waiting;
    if (mode.body.isConnected) return;
    const hadFocus = this.#panel.contains(document.activeElement);
    fill(this.#panel, mode.body, mode.footer);
    if (hadFocus) this.surface.view.focus();
  }

  /** @param {State} state */
  async #take({ view, events }) {
    if (view.layout_key !== this.setting.layout.key) return this.#host.reopen();
    const first = Math.max(view.first_news, this.#watched + 1);
    this.view = view;
    this.element.dataset.version = this.source.version;
    this.replay.forget();
    const unseen = await this.replay.eventsFrom(first);
    this.#news = unseen.length ? [...events, ...unseen] : view.recent.length ? view.recent : events;
    if (first < view.chapters.length) this.#watched = view.chapters.length - 1;
    if (isWorthWatching(unseen) || view.chapters.slice(first).some((chapter) => chapter.comment)) {
      await this.#showReplay(first);
      return this.replay.run(view.chapters[first].comment ? 3000 : undefined);
    }
    await this.showPlay();
    this.surface.slide(events);
  }

  /** Take the keyboard from the map to the panel, or back. */
  #crossOver() {
    const firsts = [".body .primary", ".body :is(.offer, .chips button, .tray button, summary, input)", "button:enabled"];
    const first = firsts.map((selector) => this.#panel.querySelector(selector)).find((it) => it instanceof HTMLElement);
    if (first && !this.#panel.contains(document.activeElement)) first.focus();
    else this.surface.view.focus();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const key = (event.ctrlKey || event.metaKey ? "ctrl " : "") + event.key.toLowerCase();
    /** @type {Record<string, () => unknown>} */
    const keys = this.isPlaying
      ? { escape: () => this.play.cancel(), n: () => this.play.next(), e: () => this.play.endPhase(), u: () => this.play.undo(), "ctrl z": () => this.play.undo() }
      : { escape: () => this.inTurn(() => this.showPlay()), ",": () => this.replay.stepBy(-1), ".": () => this.replay.stepBy(1) };
    keys.p = () => this.#crossOver();
    const isTyped = event.target instanceof HTMLInputElement && event.target.type === "number";
    if (!Object.hasOwn(keys, key) || event.altKey || isTyped) return;
    event.preventDefault();
    keys[key]();
  }
}
