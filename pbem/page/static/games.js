// Each game: its rules and where its data comes from, its files, and a look into any VASSAL file.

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

/** @param {string} id A bundled game's; or `own-` and the name of one in the editor. */
export async function gamesScreen(id) {
  /** @type {[Game[], {projects: {name: string, title: string}[]}]} */
  const [games, { projects }] = await Promise.all([get("/games"), get("/projects")]);
  const all = [...games, ...projects.map(({ name, title }) => ({ id: `own-${name}`, title }))];
  const shown = all.find((it) => it.id === id) ?? all[0];
  const bundled = games.find((it) => it === shown);
  const path = bundled ? `/games/${bundled.id}` : `/projects/${encodeURIComponent(shown.id.slice("own-".length))}`;
  /** @type {[Game, {data: Tally[], rules: import("./rules.js").Rule[]}]} */
  const [game, { data, rules }] = await Promise.all([bundled ?? get(`${path}/game`), get(`${path}/rules`)]);
  const tiles = all.map((it) => el("a", { class: "tile", href: `#/games/${it.id}`, "aria-current": it === shown && "page" }, el("strong", {}, it.title)));
  return sheet(
    "Games",
    el("div", { class: "tiles" }, tiles),
    el("div", { class: "columns" }, dataCard(game, data, Boolean(bundled)), filesCard(game, path, Boolean(bundled))),
    card("Rules", el("details", {}, el("summary", {}, `The ${rules.length} that are played`), ruleList(rules))),
    inspectionCard(),
  );
}

/**
 * @param {Game} game
 * @param {Tally[]} data
 * @param {boolean} isBundled
 */
function dataCard({ id, title, about }, data, isBundled) {
  const heading = el("tr", {}, ["Values", "Published", "Our stand-ins", "Yours"].map((text) => el("th", { scope: "col" }, text)));
  const rows = data.map(({ part, printed, stand_in, owner }) => el("tr", {}, [part, printed, stand_in, owner].map((cell) => el("td", {}, String(cell)))));
  const values = button("Save its values as a spreadsheet", () => download(`/games/${id}/values`), { class: "link" });
  return card(title, el("p", { class: "quiet" }, about), el("table", { class: "ledger" }, heading, rows), isBundled && el("p", {}, "If you own the game: ", values, ", and correct them."));
}

/**
 * @param {Game} game
 * @param {string} path
 * @param {boolean} isBundled
 */
function filesCard({ scenarios }, path, isBundled) {
  const save = (/** @type {import("./forms.js").Values} */ { kind, ...choices }) => download(`${path}/files/${kind}`, choices);
  return card("Files", form(
    "Save",
    save,
    field("What", select("kind", FILES)),
    field("Scenario", select("scenario", scenarios.map((it) => [it.id, it.title]))),
    field("Paper", select("paper", [["a4", "A4"], ["letter", "Letter"]]), "Print at actual size. A large file takes some seconds to draw."),
    isBundled && valuesField(),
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
