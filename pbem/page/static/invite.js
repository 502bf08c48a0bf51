// Inviting an opponent: to a bundled game, on any VASSAL module, or in words.

import { get, post, upload } from "./api.js";
import { el, errorBox, fill } from "./dom.js";
import { field, form, input, moduleFields, remarkField, select, valuesField } from "./forms.js";
import { card, go, known, matchAddress, sheet } from "./frame.js";
import { newcomerForms } from "./identity.js";
import { sendOpening } from "./sending.js";

/**
 * @typedef {{id: string, title: string, about: string, has_stand_ins: boolean, rules_checked: boolean,
 *   scenarios: {id: string, title: string}[], sides: {id: string, name: string}[],
 *   options: {name: string, values: string[], help: string}[]}} Game
 */

const OPTION = "option:";
const UNCHECKED = "The rules are not checked. Turns are signed, and the dice, cards and sealed notes are fair.";

/**
 * @param {string} project The player's own game or values, to be offered first.
 * @param {string} [wanted] The bundled game that is chosen to begin with.
 */
export async function inviteScreen(project, wanted) {
  if (!known.me) return sheet("First, your keys", newcomerForms());
  /** @type {Game[]} */
  const games = await get("/games");
  /** @type {Game[]} */
  const own = project ? [await get(`/projects/${encodeURIComponent(project)}/game`)] : [];
  const ownFields = (/** @type {Game} */ game) => [...gameFields(game), input("project", { type: "hidden", value: project })];
  const kinds = [
    ...own.map((game) => ({ title: game.title, note: game.rules_checked ? "Yours, rules checked" : "Yours, fair dice", fields: () => ownFields(game) })),
    ...games.map((game) => ({ title: game.title, note: "Rules checked", fields: () => [...gameFields(game), ownValues()] })),
    { title: "Any VASSAL module", note: "Fair dice", fields: foreignFields },
    { title: "A match in words", note: "Fair dice", fields: wordsFields },
  ];
  const first = Math.max(0, [...own, ...games].findIndex(({ id }) => id === wanted));
  const terms = el("div", {}, kinds[first].fields());
  const tiles = kinds.map(({ title, note, fields }, index) => {
    const radio = el("input", { type: "radio", name: "kind", checked: index === first, onchange: () => fill(terms, fields()) });
    return el("label", { class: "tile" }, radio, el("strong", {}, title), el("small", {}, note));
  });
  const addresses = el("datalist", { id: "opponents" }, known.me.opponents.map(({ email }) => el("option", { value: email })));
  const keeperHelp = "A third party's keeper gives dice at once. Without one, each batch of rolls waits for your opponent's reply.";
  const refereeHelp = "Their rulings bind you both. The fingerprint alone will do.";
  const limits = [field("For each move", input("move_limit", { placeholder: "7 days" })), field("For all of a player's moves", input("match_limit", { placeholder: "12 weeks" }))];
  const time = el("details", {}, el("summary", {}, "Time limits"), el("div", { class: "columns" }, limits));
  const opponent = [
    field("Their email address", input("to", { required: true, inputmode: "email", list: "opponents" })),
    field("Dice keeper's URL or email address (optional)", input("keeper"), keeperHelp),
    field("Referee's name, address and fingerprint (optional)", input("referee"), refereeHelp),
    remarkField(),
  ];
  const choices = el("div", { class: "tiles", role: "radiogroup", "aria-label": "Game" }, tiles);
  const columns = el("div", { class: "columns" }, card("Terms", terms, time), card("Opponent", opponent, addresses));
  return sheet("Invite an opponent", form("Send the invitation", invite, choices, columns));
}

/** @param {import("./forms.js").Values} values */
async function invite(values) {
  const chosen = Object.entries(values).filter(([name]) => name.startsWith(OPTION));
  const options = Object.fromEntries(chosen.map(([name, value]) => [name.slice(OPTION.length), value]));
  const { name } = await post("/matches", { ...values, options });
  await go(matchAddress(name));
  await sendOpening(name);
}

/** @param {Game} game */
function gameFields(game) {
  /** @type {[string, string][]} */
  const sides = game.sides.map(({ id, name }) => [id, name]);
  sides.push(["bid", "Decide by sealed bids"]);
  const options = game.options.map(({ name, values, help }) => field(name, select(OPTION + name, values.map(twice)), help));
  const about = game.has_stand_ins ? "Some of its data is our own stand-in, not published data" : "About this game";
  return [
    input("game", { type: "hidden", value: game.id }),
    field("Scenario", select("scenario", game.scenarios.map(({ id, title }) => [id, title]))),
    field("You play", select("side", sides)),
    el("details", {}, el("summary", {}, "Options"), options),
    el("details", {}, el("summary", {}, about), el("p", { class: "quiet" }, game.about)),
  ];
}

function ownValues() {
  const editor = el("p", { class: "quiet" }, "Or enter them, or a whole game, under ", el("a", { href: "#/editor" }, "Your own games and maps"), ".");
  return el("details", {}, el("summary", {}, "Your own values"), valuesField(), editor);
}

function foreignFields() {
  const files = el("div", {}, moduleFields("The module", true, "It is not sent: your opponent needs the same file."));
  const [picker, extras] = files.querySelectorAll("input");
  for (const it of [picker, extras]) it.name = ""; // They are uploaded as they are chosen, and not again.
  const choices = el("div");
  const read = async (/** @type {File} */ file) => {
    fill(choices, el("p", {}, "Reading the module…"));
    const [id, ...ids] = await Promise.all([file, ...(extras.files ?? [])].map(upload));
    const extensions = ids.join(" ");
    /** @type {{title: string, sides: string[], setups: string[]}} */
    const { title, sides, setups } = await get(`/modules/${id}`, { extensions });
    picker.setCustomValidity("");
    fill(
      choices,
      input("module", { type: "hidden", value: id }),
      input("extensions", { type: "hidden", value: extensions }),
      el("p", {}, el("strong", {}, title)),
      setups.length > 0 && field("Set-up", select("setup", setups.map(twice))),
      field("Or start from a saved game", input("saved_game", { type: "file", accept: ".vsav,.vlog" })),
      field("You play", sides.length ? select("side", sides.map(twice)) : input("side", { required: true })),
      bidChoice(sides.length !== 2 && field("The other side to bid for", sides.length ? select("against", sides.map(twice)) : input("against"))),
    );
  };
  files.addEventListener("change", () => {
    const [file] = picker.files ?? [];
    picker.setCustomValidity("Choose a VASSAL module, and let it be read.");
    if (file) read(file).catch((error) => fill(choices, errorBox(error)));
  });
  return [files, choices, el("p", { class: "quiet" }, UNCHECKED)];
}

/** @param {HTMLElement | false} more What must then be filled in as well. */
function bidChoice(more) {
  const fields = el("div");
  const box = input("by_bid", { type: "checkbox", onchange: () => fill(fields, box.checked && more) });
  return el("div", {}, el("p", {}, el("label", {}, box, " Decide who plays which side by sealed bids")), fields);
}

function wordsFields() {
  return [
    field("The game's title", input("title", { required: true })),
    field("Your side, which moves first", input("side", { required: true })),
    field("Their side (optional)", input("against")),
    bidChoice(false),
    el("p", { class: "quiet" }, UNCHECKED),
  ];
}

/**
 * @param {string} value
 * @returns {[string, string]} A choice that is its own label.
 */
function twice(value) {
  return [value, value];
}
