// The small parts of the panel beside the map.

import { button, el } from "../dom.js";

/**
 * @typedef {import("./records.js").Token} Token
 * @typedef {import("./records.js").Happening} Happening
 * @typedef {import("./records.js").Offer} Offer
 * @typedef {import("./source.js").Source} Source
 */

/** @param {string} word */
export function capitalised(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** @param {string} text Backquotes enclose the names of orders. */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? el("b", {}, part) : part));
}

/**
 * @param {Source} source
 * @param {Token} token
 */
export function face(source, token) {
  return el("img", { src: source.picture(token.sprite).href, alt: token.name, title: token.name, class: "thumbnail" });
}

/**
 * Counters that can be pressed in and out.
 * @param {Source} source
 * @param {Token[]} tokens
 * @param {string[]} pressed
 * @param {(unit: string, event: MouseEvent) => unknown} onPress
 */
export function tray(source, tokens, pressed, onPress) {
  return el("div", { class: "tray" }, tokens.map((token) => el(
    "button",
    { type: "button", "data-unit": token.unit, "aria-pressed": String(pressed.includes(token.unit)), onclick: (event) => onPress(token.unit, event) },
    face(source, token),
    el("small", { "aria-hidden": "true" }, token.unit),
  )));
}

/**
 * @param {Offer} offer
 * @param {() => unknown} work
 * @param {import("../dom.js").Attributes} [attributes]
 */
export function offerButton({ label, note, verb }, work, attributes = {}) {
  return button([label, note && el("small", {}, prose(note))], work, { class: "offer", "data-verb": verb, ...attributes });
}

/** @param {import("./records.js").Refusal} refusal */
export function refusalBox({ why, rule, summary }) {
  const cited = rule && el("p", { class: "quiet" }, el("b", {}, `Rule ${rule}`), summary && ": ", prose(summary));
  return el("div", { class: "refusal", role: "status" }, el("p", {}, prose(why)), cited);
}

/** @param {import("./records.js").Odds} odds */
export function oddsCard({ column, caption, reasons, stages, outcomes, notes }) {
  const rows = [...stages, ...outcomes].map(({ result, percent, meaning }) => el(
    "tr",
    {},
    el("td", {}, el("meter", { max: 100, value: percent, "aria-hidden": "true" }), ` ${percent}%`),
    el("td", {}, el("b", {}, result), " ", meaning),
  ));
  return el(
    "div",
    { class: "odds" },
    el("p", {}, column && el("strong", {}, column), " ", caption),
    el("ul", {}, reasons.map((reason) => el("li", {}, reason))),
    el("table", {}, rows),
    notes.map((note) => el("p", { class: "quiet" }, prose(note))),
  );
}

/** @param {number[]} dice */
export function diceRow(dice) {
  return el("span", { class: "dice", role: "img", "aria-label": `Rolled ${dice.join(", ")}` }, dice.map((die) => el("span", {}, String(die))));
}

/** @param {Happening} event */
export function eventLine({ kind, text, dice = [], declared }) {
  const isHeading = kind === "phase" || kind === "turn";
  return el("li", { class: isHeading && "phase" }, dice.length > 0 && diceRow(dice), text, declared && " (Declared: not checked.)");
}

/**
 * Replace an element's children, and keep the keyboard on the same button if there still is one.
 * @param {HTMLElement} element
 * @param {() => void} refill
 * @param {() => void} onLost
 */
export function keepingFocus(element, refill, onLost) {
  const identity = (/** @type {Element} */ it) => it.getAttribute("data-unit") ?? it.textContent;
  const held = document.activeElement && element.contains(document.activeElement) && identity(document.activeElement);
  refill();
  if (!held) return;
  const again = [...element.querySelectorAll("button")].find((it) => !it.disabled && identity(it) === held);
  if (again) again.focus({ preventScroll: true });
  else onLost();
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 * @returns {[string, T[]][]}
 */
export function grouped(items, keyOf) {
  return [...new Set(items.map(keyOf))].map((key) => [key, items.filter((item) => keyOf(item) === key)]);
}
