// The player's own games and values: starting one, or going on with one.

import { get, post } from "../api.js";
import { button, el } from "../dom.js";
import { field, form, input, select } from "../forms.js";
import { card, go, sheet } from "../frame.js";

/** @typedef {{name: string, title: string, folder: string}} Listed */

export async function shelfScreen() {
  /** @type {[{projects: Listed[], folder: string}, {id: string, title: string, has_stand_ins: boolean}[]]} */
  const [{ projects, folder }, games] = await Promise.all([get("/projects"), get("/games")]);
  /** @type {[string, string][]} */
  const values = games.filter((game) => game.has_stand_ins).map(({ id, title }) => [id, `My own values for ${title}`]);
  const open = async (/** @type {import("../forms.js").Values} */ typed) => go(address((await post("/projects", typed)).name));
  const bases = select("basis", [["starter", "A new game, from a small one whose rules are checked"], ["empty", "A new game, empty, with no rules checked"], ...values]);
  const start = form(
    "Start",
    open,
    field("What", bases, "You give it a scan or a VASSAL module next. Pictures stay on this computer."),
    field("Its name (optional)", input("title")),
    field("Its folder (optional)", input("folder"), `By default a new one in ${folder}`),
  );
  const take = form(
    el("button", {}, "Open"),
    open,
    field("The folder's whole path", input("folder", { required: true })),
    field("It holds", select("game", [["", "A game of my own"], ...values])),
  );
  const about = "Enter the real map and values of a game that you own, or make a game of your own. It is all saved as spreadsheets.";
  return sheet(
    "Your own games and maps",
    el("p", { class: "lead" }, about),
    el("div", { class: "listing" }, projects.map(row)),
    el("div", { class: "columns" }, card("Start", start), card("Open a folder", take)),
  );
}

/** @param {Listed} project */
function row({ name, title, folder }) {
  const forget = () => post(`/projects/${encodeURIComponent(name)}/forget`).then(() => go());
  return el(
    "div",
    { class: "card project" },
    el("div", {}, el("h2", {}, el("a", { href: address(name) }, title)), el("div", { class: "quiet" }, folder)),
    button("Take off this list", forget, { title: "Its folder stays" }),
  );
}

/** @param {string} name */
function address(name) {
  return `#/editor/${encodeURIComponent(name)}`;
}
