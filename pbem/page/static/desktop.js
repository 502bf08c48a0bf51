// Giving pbem a place on this computer's desktop.

import { get, post } from "./api.js";
import { button, el, nextStep } from "./dom.js";
import { card, go } from "./frame.js";

const GAINS = [
  "Start pbem like any other program.",
  "Open a turn by double-clicking it.",
  "With a mail account, have pbem start at login, fetch your turns and tell you when it is your move.",
];

export async function desktopCard() {
  const { added, where, cannot_watch } = await get("/desktop");
  const change = (/** @type {string} */ how) => () => post(`/desktop/${how}`).then(() => go());
  if (!added) return card("On this computer", el("ul", {}, GAINS.map((gain) => el("li", {}, gain))), button("Add pbem to my desktop", change("add")));
  return card(
    "On this computer",
    el("p", {}, `✓ pbem is ${where}, and a double-clicked .pbem file opens in it.`),
    el("p", {}, cannot_watch ? nextStep(cannot_watch) : "From login it fetches your turns, and a notice tells you of your move."),
    button("Take it off my desktop", change("remove")),
  );
}

/** A line for the home screen, until it has been done. */
export async function desktopOffer() {
  const { added } = await get("/desktop");
  const link = el("a", { href: "#/identity" }, "Add pbem to your desktop");
  return !added && el("p", { class: "quiet" }, link, ", to start it with a click and be told when it is your move.");
}
