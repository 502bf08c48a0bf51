// Moves in words, dice and sealed notes.

import { button, el, fill } from "../dom.js";
import { field, form, formDialog, input } from "../forms.js";
import { card } from "../frame.js";

/**
 * @typedef {import("./desk.js").Desk} Desk
 * @typedef {import("../forms.js").Values} Values
 */

/** @param {Desk} desk */
export function wordsCard(desk) {
  const text = el("textarea", { name: "text", rows: 3, required: true, "aria-label": "Your move in words" });
  const say = async (/** @type {Values} */ values) => {
    await desk.act("/say", values);
    text.value = "";
  };
  return card("In words", desk.whilePlaying(form(el("button", {}, "Add to my turn"), say, el("div", { class: "field" }, text))));
}

/** @param {Desk} desk */
export function diceCard(desk) {
  const purpose = input("purpose", { required: true, placeholder: "attack on 2204 at 3:1" });
  const ask = (/** @type {Values} */ values) => desk.act("/dice", { ...values, wait: Boolean(values.wait) });
  const roll = (/** @type {Values} */ values) => ask(values).then(() => (purpose.value = ""));
  const { keeper } = desk.match;
  const label = keeper ? "Roll now" : "Ask for the dice";
  const wait = () => !keeper && keepTheMove("Keep the move, to go on when they come");
  const dice = field("Dice", input("dice", { required: true, value: "2d6", title: "Such as d10, 3d6+1, d66, 4d6kh3 or 6d6>=5" }));
  const rolling = form(el("button", {}, label), roll, el("div", { class: "dice-fields" }, dice, field("What for", purpose)), wait());
  const list = el("textarea", { name: "list", rows: 8, required: true, placeholder: "4d6: Hood fires on Bismarck" });
  const offerList = () => formDialog("Many rolls", label, ask, field("A roll on each line", list), wait());
  const offerCup = () =>
    formDialog(
      "A blind draw",
      label,
      ask,
      field("From these, with commas between", input("cup", { required: true, placeholder: "I Corps, II Corps, Guard" })),
      field("How many", input("dice", { type: "number", min: 1, value: 1, required: true })),
      field("What for", input("purpose", { required: true })),
      wait(),
    );
  rolling.lastElementChild?.append(button("Many rolls", offerList, { class: "link" }), button("A blind draw", offerCup, { class: "link" }));
  const when = keeper ? "They come at once, and make your turn so far final." : "They come with your opponent's reply.";
  return card("Dice", el("p", { class: "quiet" }, when), desk.whilePlaying(rolling));
}

/** @param {string} label */
export function keepTheMove(label) {
  return el("p", {}, el("label", {}, input("wait", { type: "checkbox" }), ` ${label}`));
}

/** @param {Desk} desk */
export function notesCard(desk) {
  const list = el("ul", { class: "people" });
  const offerSeal = () =>
    formDialog(
      "Seal a note",
      "Seal it",
      (values) => desk.act("/seal", values),
      field("Its name", input("name", { required: true }), "Your opponent sees this at once."),
      field("Its text", el("textarea", { name: "text", rows: 4, required: true }), "They see this when you reveal it. You cannot change it in between."),
    );
  const show = (/** @type {{name: string, text: string | null}[]} */ notes) => {
    const items = notes.map(({ name, text }) => {
      const reveal = text !== null && desk.whilePlaying(button("Reveal", () => desk.act("/reveal", { name }), { "aria-label": `Reveal ${name}` }));
      return el("li", {}, el("div", {}, el("strong", {}, name), el("div", { class: "quiet" }, text ?? `Sealed by ${desk.match.opponent.name}`)), reveal);
    });
    fill(list, items);
  };
  const about = el("p", { class: "quiet" }, "For a bid, a plotted move or a hidden unit.");
  return { element: card("Sealed notes", about, list, desk.whilePlaying(button("Seal a note", offerSeal))), show };
}
