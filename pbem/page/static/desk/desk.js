// The desk: the story of the match so far, beside what the player can add to it.

import { change, get, matchPath } from "../api.js";
import { bidForm } from "../bidding.js";
import { button, el, fill, offerActions } from "../dom.js";
import { card } from "../frame.js";
import { eventList } from "../words.js";
import { CardTable } from "./cards.js";
import { diceCard, notesCard, wordsCard } from "./tools.js";
import { vassalCard } from "./vassal.js";

/**
 * @typedef {import("../api.js").Match} Match
 * @typedef {import("../api.js").GameEvent} GameEvent
 * @typedef {{sequence: number, kind: string, author: string, comment: string, events: GameEvent[]}} LoggedFile
 */

export class Desk {
  #story = el("section", { class: "card story", "aria-label": "The match so far", tabindex: 0 });
  #bids = el("div", { hidden: true });
  #showsAll = false;
  #dice;
  #notes;
  #cards;
  /** @type {HTMLFieldSetElement[]} */
  #tools = [];

  /**
   * @param {Element} element
   * @param {Match} match
   * @param {() => Promise<void>} refresh Has the match read again, and `update` called.
   */
  constructor(element, match, refresh) {
    this.match = match;
    this.refresh = refresh;
    const isChecked = match.medium === "checked";
    this.#notes = notesCard(this);
    this.#cards = new CardTable(this);
    this.#dice = diceCard(this);
    const words = wordsCard(this);
    const tools = el("div", { class: "tools" }, this.#bids, match.medium !== "words" && vassalCard(this));
    if (!isChecked) tools.append(this.#cards.element, ...(match.medium === "words" ? [words, this.#dice] : [this.#dice, words]), this.#notes.element);
    fill(element, el("div", { class: "desk" }, this.#story, tools));
    const focus = (/** @type {string} */ name) => /** @type {HTMLElement | null} */ (tools.querySelector(`[name=${name}]`))?.focus();
    this.close = offerActions({
      SAY: () => focus("text"),
      ROLL: () => (this.match.needs_dice ? this.act("/roll") : focus("purpose")),
      UNDO: () => this.act("/undo"),
      WAIT_FOR_CARDS: () => this.act("/cards/wait"),
    });
  }

  get canPlay() {
    const { to_move, ready_to_send, needs_dice, live, side, side_names } = this.match;
    return to_move === "me" && live && !ready_to_send && !needs_dice && side in side_names;
  }

  /**
   * Controls that work only while the player can give orders.
   * @param {(import("../dom.js").Child)[]} controls
   */
  whilePlaying(...controls) {
    const group = el("fieldset", { disabled: !this.canPlay }, controls);
    this.#tools.push(group);
    return group;
  }

  /**
   * Add to the turn. A refusal may have changed it too, as when a keeper's dice do not come.
   * @param {string} path
   * @param {unknown} [body]
   */
  act(path, body) {
    return change(this.match, path, body).finally(this.refresh);
  }

  /** @param {Match} match */
  async update(match) {
    const hasOtherKeeper = match.keeper !== this.match.keeper;
    this.match = match;
    if (hasOtherKeeper) this.#dice.replaceWith((this.#dice = diceCard(this)));
    this.#dice.hidden = !match.accepted;
    const path = matchPath(match);
    const [{ files, draft, notes, bids }, cards] = await Promise.all([get(`${path}/desk`, this.#showsAll ? { all: 1 } : {}), get(`${path}/cards`)]);
    this.#tell(files, draft);
    this.#notes.show(notes);
    this.#offerBids(bids);
    this.#cards.show(cards);
    this.#tools = this.#tools.filter((group) => group.isConnected);
    for (const group of this.#tools) group.disabled = !this.canPlay;
  }

  /** @param {{order: string, note: string}[]} bids */
  #offerBids(bids) {
    if (this.#bids.hidden === (bids.length === 0)) return; // What has been typed stays.
    const forms = bids.map((usual) => bidForm(usual, (text) => this.act("/bid", { text }), this.match.side_names));
    fill(this.#bids, card("Bid for a side", el("p", {}, this.match.prompt), forms));
    this.#bids.hidden = bids.length === 0;
  }

  /**
   * @param {LoggedFile[]} files
   * @param {GameEvent[]} draft
   */
  #tell(files, draft) {
    const showAll = () => {
      this.#showsAll = true;
      return this.update(this.match);
    };
    const told = files.filter(({ events, comment }) => comment || events.length);
    const chapters = told.map(({ sequence, author, comment, events }) =>
      el("article", {}, el("h3", {}, sequence ? `${author}, file ${sequence}` : "The match begins"), eventList(events), comment && el("blockquote", {}, comment)),
    );
    const { to_move, draft_orders, unsent_draws, over } = this.match;
    const undo = draft_orders > 0 && button("Undo", () => this.act("/undo"));
    const isBlank = draft_orders + unsent_draws === 0 && el("p", { class: "quiet" }, "You have added nothing yet.");
    const unsent = to_move === "me" && el("article", { class: "unsent" }, el("h3", {}, "Your turn, not yet sent"), eventList(draft), isBlank, undo);
    const waiting = !unsent && !over && el("p", { class: "quiet" }, `Waiting for ${this.match.opponent.name}${this.match.accepted ? "" : " to accept your invitation"}.`);
    fill(this.#story, files[0]?.sequence > 0 && button("Show earlier turns", showAll), chapters, unsent, waiting);
    this.#story.scrollTop = this.#story.scrollHeight;
  }
}
