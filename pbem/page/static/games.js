// The bundled games: their rules and where their data comes from, their files, and a look into any VASSAL file.

import { download, get } from "./api.js";
import { button, el, fill } from "./dom.js";
import { field, form, input, select, valuesField } from "./forms.js";
import { card, sheet } from "./frame.js";
import { ruleList } from "./rules.js";

/**
 * @typedef {{id: string, title: string, about: string, scenarios: {id: string, title: string}[]}} Game
 * @typedef {{part: string, printed: number, stand_in: number, owner: number}} Tally
 */

/** @type {[string, string][]} */
const FILES = [
  ["module.vmod", "The VASSAL module"],
  ["counters.pdf", "Counters, to print"],
  ["map.pdf", "The map, to print"],
  ["map.png", "The map, as one picture"],
  ["charts.pdf", "Charts, to print"],
  ["order-of-battle.pdf", "The order of battle, to print"],
];

/** @param {string} id */
export async function gamesScreen(id) {
  /** @type {Game[]} */
  const games = await get("/games");
  const game = games.find((it) => it.id === id) ?? games[0];
  /** @type {{data: Tally[], rules: import("./rules.js").Rule[]}} */
  const { data, rules } = await get(`/games/${game.id}`);
  const tiles = games.map((it) => el("a", { class: "tile", href: `#/games/${it.id}`, "aria-current": it === game && "page" }, el("strong", {}, it.title)));
  return sheet(
    "Games",
    el("div", { class: "tiles" }, tiles),
    el("div", { class: "columns" }, dataCard(game, data), filesCard(game)),
    card("Rules", el("details", {}, el("summary", {}, `The ${rules.length} that are played`), ruleList(rules))),
    inspectionCard(),
  );
}

/**
 * @param {Game} game
 * @param {Tally[]} data
 */
function dataCard({ id, title, about }, data) {
  const heading = el("tr", {}, ["Values", "Published", "Our stand-ins"].map((text) => el("th", { scope: "col" }, text)));
  const rows = data.map(({ part, printed, stand_in }) => el("tr", {}, [part, printed, stand_in].map((cell) => el("td", {}, String(cell)))));
  const values = button("Save its values as a spreadsheet", () => download(`/games/${id}/values`), { class: "link" });
  return card(title, el("p", { class: "quiet" }, about), el("table", { class: "ledger" }, heading, rows), el("p", {}, "If you own the game: ", values, ", and correct them."));
}

/** @param {Game} game */
function filesCard({ id, scenarios }) {
  const save = (/** @type {import("./forms.js").Values} */ { kind, ...choices }) => download(`/games/${id}/files/${kind}`, choices);
  return card("Files", form(
    "Save",
    save,
    field("What", select("kind", FILES)),
    field("Scenario", select("scenario", scenarios.map((it) => [it.id, it.title]))),
    field("Paper", select("paper", [["a4", "A4"], ["letter", "Letter"]]), "Print at actual size. A large file takes some seconds to draw."),
    valuesField(),
  ));
}

function inspectionCard() {
  const found = el("div", { role: "status" });
  const look = async (/** @type {import("./forms.js").Values} */ files) => {
    /** @type {{title: string, lists: Record<string, string[]>}} */
    const { title, lists } = await get("/inspect", files);
    const parts = Object.entries(lists).filter(([, lines]) => lines.length).map(([name, lines]) =>
      el("details", { class: "differences", open: true }, el("summary", {}, name), el("ul", { tabindex: 0 }, lines.map((line) => el("li", {}, line)))));
    fill(found, el("h3", {}, title), parts);
  };
  const fields = [
    field("A module, a saved game or a log", input("file", { type: "file", required: true })),
    field("Its module, to name the hexes (optional)", input("module", { type: "file", accept: ".vmod" })),
  ];
  return card("Inside a VASSAL file", form("Look", look, el("div", { class: "columns" }, fields)), found);
}
