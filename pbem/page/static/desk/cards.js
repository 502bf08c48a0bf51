// The player's hand, and what both players know of each deck.

import { get, matchPath, upload, url } from "../api.js";
import { button, count, el, fill, showDialog } from "../dom.js";
import { field, formDialog, input, select } from "../forms.js";
import { keepTheMove } from "./tools.js";

/**
 * @typedef {import("../forms.js").Values} Values
 * @typedef {{deck: string, card: string, picture?: string}} Card
 * @typedef {{size: number, known: string[]}} Pile
 * @typedef {{name: string, owner: string | null, stock: Pile, discards: Pile, removed: Pile,
 *   hands: Record<string, Pile>, tables: Record<string, Pile>}} Deck
 * @typedef {{deck: string, need: string, by: string | null, text: string}} Wait
 * @typedef {{held: {hand: Card[], face_down: Card[], top: Card[]}, decks: Deck[], waits: Wait[]}} Cards
 * @typedef {[label: string, act: string, faceDown?: boolean]} Act
 */

/** @type {Act} */
const TAKE = ["Take into my hand", "take", true];
/** @type {Act} */
const RETURN = ["Shuffle back into the deck", "return", true];
/** @type {Act} */
const REMOVE = ["Remove from the game", "remove"];

/** What can be done with a card, by where it lies. The first is the usual one. @type {Record<string, Act[]>} */
const CARD_ACTS = {
  hand: [
    ["Play", "play"],
    ["Lay face down", "lay", true],
    ["Lay face up", "lay"],
    ["Discard", "discard"],
    ["Discard face down", "discard", true],
    ["Show", "show"],
    ["Give to my opponent", "give"],
    RETURN,
    REMOVE,
  ],
  table: [["Play", "play"], ["Show", "show"], ["Discard", "discard"], TAKE, RETURN, REMOVE],
  top: [TAKE, ["Discard", "discard"]],
  discards: [TAKE, RETURN, REMOVE],
  removed: [TAKE, RETURN],
  opponent: [TAKE],
};

/** @type {[string, string][]} */
const DECK_ACTS = [
  ["deal", "Deal to each player"],
  ["draw", "Draw into my hand"],
  ["look", "Look at the top"],
  ["flip", "Turn up the top, onto the discards"],
  ["take-random", "Take at random from their hand"],
  ["discard-random", "Discard at random from my hand"],
  ["show-hand", "Show my whole hand"],
  ["reshuffle", "Shuffle the discards back in"],
  ["decline", "Decline the cards that are asked for"],
  ["allow", "Let pbem deal to my opponent without asking me"],
];

export class CardTable {
  element = el("section", { class: "card cards", "aria-label": "Cards", hidden: true });
  #desk;

  /** @param {import("./desk.js").Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  /** @param {Cards | null} cards */
  show(cards) {
    this.element.hidden = !cards;
    if (!cards) return;
    const { held, decks, waits } = cards;
    this.element.classList.toggle("unused", decks.length === 0);
    fill(
      this.element,
      el("h2", {}, "Cards"),
      !decks.length && el("p", { class: "quiet" }, "Neither player can see the other's hand, or stack a deck."),
      this.#row("Your hand", held.hand, "hand"),
      this.#row("Face down on your table", held.face_down, "table"),
      this.#row("Seen on top of the deck", held.top, "top"),
      decks.map((deck) => this.#deck(deck)),
      waits.map((wait) => this.#wait(wait)),
      this.#desk.whilePlaying(button(decks.length ? "Add cards or a deck" : "Add a deck", () => this.#offerNewCards(), { class: decks.length > 0 && "link" })),
    );
  }

  /**
   * @param {string} title
   * @param {Card[]} cards
   * @param {string} place
   */
  #row(title, cards, place) {
    const faces = cards.map((card) => {
      const [usual] = CARD_ACTS[place];
      const face = button([this.#picture(card), el("span", {}, card.card)], () => this.#offerActs(card, place), { class: "face" });
      return el("li", {}, face, this.#desk.whilePlaying(button(usual[0], () => this.#act(card, place, usual), { "aria-label": `${usual[0]}: ${card.card}` })));
    });
    return cards.length > 0 && el("ul", { class: "hand", "aria-label": title }, place !== "hand" && el("li", { class: "quiet" }, title), faces);
  }

  /** @param {Card} card */
  #picture({ picture }) {
    const src = picture && url(`${matchPath(this.#desk.match)}/cards/picture`, { name: picture });
    return src && el("img", { src, alt: "", onerror: (event) => event.target.remove() });
  }

  /** @param {Wait} wait */
  #wait({ deck, need, by, text }) {
    const [label, act] = need === "decline" ? ["Unlock after all", "unlock"] : ["Decline", "decline"];
    const change = button(label, () => this.#desk.act("/cards/deck", { deck, act }), { "aria-label": `${label}: ${deck}` });
    return el("p", { class: "advice" }, text, " ", by === "me" && need !== "shuffle" && change);
  }

  /** @param {Deck} deck */
  #deck({ name, owner, stock, discards, removed, hands, tables }) {
    /** @type {[string, Pile, string][]} */
    const piles = [
      ["Their hand", hands.opponent, "opponent"],
      ["Your table", tables.me, "table"],
      ["Their table", tables.opponent, ""],
      ["Discards", discards, "discards"],
      ["Removed", removed, "removed"],
    ];
    const lines = piles.map(([title, { size, known }, place]) => {
      const titles = known.flatMap((card) => [" · ", place ? button(card, () => this.#offerActs({ deck: name, card }, place), { class: "link" }) : card]);
      return size > 0 && el("div", { class: "quiet" }, `${title}: ${size}`, titles);
    });
    const draw = owner !== "opponent" && button("Draw one", () => this.#desk.act("/cards/deck", { deck: name, act: "draw", wait: true }));
    const acts = this.#desk.whilePlaying(draw, " ", button("Deal, and more", () => this.#offerDeckActs(name)));
    return el("div", { class: "deck" }, el("div", {}, el("strong", {}, name), ` · ${count(stock.size, "card")} to draw`, lines), acts);
  }

  /**
   * @param {Card} card
   * @param {string} place
   * @param {Act} act
   */
  #act({ deck, card }, place, [, act, face_down = false]) {
    return this.#desk.act("/cards/card", { deck, card, act, place, face_down });
  }

  /**
   * @param {Card} card
   * @param {string} place
   */
  #offerActs(card, place) {
    const acts = CARD_ACTS[place].map((act) => button(act[0], () => this.#act(card, place, act).then(() => dialog.close())));
    /** @type {HTMLDialogElement} */
    const dialog = showDialog(card.card, el("div", { class: "close-up" }, this.#picture(card), this.#desk.whilePlaying(...acts)));
  }

  /** @param {string} deck */
  #offerDeckActs(deck) {
    const act = (/** @type {Values} */ { act, count, wait }) => this.#desk.act("/cards/deck", { deck, act, count: Number(count), wait: Boolean(wait) });
    const number = field("How many cards", input("count", { type: "number", min: 0, value: 1, required: true }));
    formDialog(deck, "Do it", act, field("What to do", select("act", DECK_ACTS)), number, keepTheMove("Keep the move, to go on when the cards come"));
  }

  async #offerNewCards() {
    const { match } = this.#desk;
    const inModule = Object.entries(await get(`${matchPath(match)}/cards/module`));
    const add = async (/** @type {Values} */ { deck, list, module_deck, owner }) => {
      const titles = list.trim() ? await upload(new File([list], "cards.txt")) : "";
      await this.#desk.act("/cards/new", { deck, titles, module_deck, owner: owner || null });
    };
    /** @type {[string, string][]} */
    const choices = inModule.map(([name, size]) => [name, `${name} (${size})`]);
    formDialog(
      "Add a deck",
      "Shuffle it",
      add,
      field("Its name", input("deck", { required: true }), "With the name of a deck in play, the cards are shuffled into that one."),
      choices.length > 0 && field("The module's deck", select("module_deck", [...choices, ["", "None"]])),
      field(choices.length ? "More cards, a title on each line" : "Its cards, a title on each line", el("textarea", { name: "list", rows: 5 })),
      field("Who draws from it", select("owner", [["", "Both players"], ["me", "Only I do"], ["opponent", "Only my opponent"]])),
    );
  }
}
