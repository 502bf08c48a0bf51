// The Units, Charts and Settings tabs. A cell is saved when it is left.

import { button, el, fill, showError } from "../dom.js";
import { field, form, formDialog, input, select } from "../forms.js";

/**
 * @typedef {import("./project.js").Project} Project
 * @typedef {import("./editor.js").Tab} Tab
 * @typedef {{columns: string[], rows: Record<string, string[]>, bundled: string[], pictures: string[]}} UnitTable
 * @typedef {{id: string, title: string, notes: string, rows: string[][]}} ChartTable
 */

const MOST_ROWS = 80;
const STARS = "A shaded value that ends in * is a stand-in. Type the published one over it, without the *.";

/**
 * What has been typed under Settings, by project. It outlasts the editor's screen, and the tab asks before it closes on any.
 * @type {Map<string, {name: string, text: string, was: string}>}
 */
const unsavedTexts = new Map();
addEventListener("beforeunload", (event) => unsavedTexts.size && event.preventDefault());

/**
 * @param {Project} project
 * @returns {Tab}
 */
export function unitsTab(project) {
  const [holder, pictures] = [el("div", { class: "cells" }), el("datalist", { id: "pictures" })];
  const search = input("search", { type: "search", placeholder: "Find a unit", "aria-label": "Find a unit", oninput: () => show() });
  /** @type {UnitTable} */
  let table = { columns: [], rows: {}, bundled: [], pictures: [] };

  /**
   * @param {string} id
   * @param {string} column
   * @param {string} text
   */
  function unitCell(id, column, text) {
    const isPicture = column.endsWith("image");
    const picture = isPicture && text && el("img", { src: project.url("/counter", { name: text }), alt: "", loading: "lazy" });
    const save = (/** @type {string} */ typed) => project.change("/unit", { id, column, text: typed });
    return el("td", {}, picture, cell(`${column} of ${id}`, text, save, { list: isPicture && "pictures" }));
  }

  /** @param {string} id */
  function remover(id) {
    const name = `Remove ${id}`;
    return !table.bundled.includes(id) && button("×", () => project.change("/remove-unit", { name: id }), { class: "remove", title: name, "aria-label": name });
  }

  function show() {
    const words = search.value.toLowerCase().split(" ");
    const found = Object.entries(table.rows).filter(([id, cells]) => words.every((word) => [id, ...cells].join(" ").toLowerCase().includes(word)));
    const rows = found.slice(0, MOST_ROWS).map(([id, cells]) => el("tr", {}, el("th", {}, remover(id), id), cells.map((text, at) => unitCell(id, table.columns[at], text))));
    const more = found.length > MOST_ROWS && el("p", { class: "quiet" }, `And ${found.length - MOST_ROWS} more: find them by name, side or type.`);
    refill(holder, el("table", {}, el("tr", {}, ["id", ...table.columns].map((column) => el("th", {}, column))), rows), more);
  }

  function add() {
    const ids = Object.keys(table.rows);
    const help = project.view.is_values && "It begins with that unit's values, and sets up or arrives with it.";
    const model = ids.length ? field("A copy of", select("model", ids.map((id) => [id, id])), help) : field("Side", select("side", project.view.sides.map((side) => [side, side])));
    const save = async (/** @type {import("../forms.js").Values} */ unit) => {
      search.value = unit.name;
      await project.change("/add-unit", unit);
    };
    formDialog("Add a unit", "Add", save, field("Its name", input("name", { required: true })), model);
  }

  const update = async () => {
    table = await project.get("/units");
    fill(pictures, table.pictures.map((value) => el("option", { value })));
    show();
  };
  const head = el("div", { class: "row" }, search, button("Add a unit", add), project.view.is_values && el("span", { class: "quiet" }, STARS));
  return { element: el("div", { class: "tables" }, head, holder, pictures), update };
}

/**
 * @param {Project} project
 * @returns {Tab}
 */
export function chartsTab(project) {
  const holder = el("div", { class: "cells side-by-side" });

  /** @param {ChartTable} chart */
  function section({ id, title, notes, rows: [heading, ...body] }) {
    const save = (/** @type {string} */ row, /** @type {string} */ column, /** @type {string} */ text) => project.change("/chart", { id, row, column, text });
    const rows = body.map(([row, ...texts]) =>
      el("tr", {}, el("th", {}, row), texts.map((text, at) => el("td", {}, cell(`${title}, ${row}, ${heading[at + 1]}`, text, (typed) => save(row, heading[at + 1], typed))))));
    const name = field("Its name", input("row", { required: true }), "It begins as a copy of the first row.");
    const add = () => formDialog(`Add a row to ${title}`, "Add", ({ row }) => save(row, heading[1], body[0][1]), name);
    const table = el("table", {}, el("tr", {}, heading.map((text) => el("th", {}, text))), rows);
    return el("section", { "aria-label": title }, el("h2", {}, title), table, button("Add a row", add, { class: "link" }), el("p", { class: "quiet" }, notes));
  }

  const update = async () => {
    /** @type {ChartTable[]} */
    const charts = await project.get("/charts");
    refill(holder, charts.length ? charts.map(section) : el("p", { class: "lead" }, "There is no chart. Save each as a spreadsheet in a folder called charts."));
  };
  return { element: el("div", { class: "tables" }, project.view.is_values && el("p", { class: "quiet" }, STARS), holder), update };
}

/**
 * @param {Project} project
 * @returns {Tab}
 */
export function settingsTab(project) {
  /** @type {Record<string, string>} */
  let texts = {};
  const [files, text] = [select("name", []), el("textarea", { name: "text", spellcheck: "false", "aria-label": "The file's text" })];
  const kept = unsavedTexts.get(project.path);
  let [shown, was] = [kept?.name ?? "", kept?.was ?? ""];
  text.value = kept?.text ?? "";
  const state = el("span", { role: "status", class: "quiet" });
  const keep = () => {
    if (text.value === was) unsavedTexts.delete(project.path);
    else unsavedTexts.set(project.path, { name: shown, text: text.value, was });
    fill(state, text.value !== was && "Not saved yet.");
  };
  text.addEventListener("input", keep);
  const show = () => (text.value = was = texts[(shown = files.value)] ?? "");
  const save = async () => {
    const typed = text.value;
    await project.change("/text", { name: shown, text: typed, was });
    was = typed;
    keep();
  };
  files.addEventListener("change", () => (text.value === was ? Promise.resolve() : save()).then(show, (error) => {
    files.value = shown;
    showError(error);
  }));
  const update = async () => {
    texts = await project.get("/texts");
    const chosen = files.value || shown;
    fill(files, Object.keys(texts).map((name) => el("option", { selected: name === chosen }, name)));
    if (text.value === was) show();
    keep();
  };
  const help = "The rules' numbers and each scenario's set-up, as text.";
  const editing = form("Save", save, field("File", files, help), text);
  editing.lastElementChild?.append(state);
  return { element: el("div", { class: "tables texts" }, editing), update };
}

/**
 * @param {string} name
 * @param {string} text
 * @param {(text: string) => Promise<unknown>} save
 * @param {import("../dom.js").Attributes} [attributes]
 */
function cell(name, text, save, attributes = {}) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    target.defaultValue = target.value;
    save(target.value).catch((error) => {
      target.value = target.defaultValue = text;
      showError(error);
    });
  };
  const look = /(?<!\\)\*$/.test(text) && "stand-in";
  return el("input", { value: text, size: Math.max(3, text.length), "aria-label": name, class: look, autocomplete: "off", onchange, ...attributes });
}

/**
 * Replace the tables, while the owner goes on typing in the next cell.
 * @param {HTMLElement} holder
 * @param {(import("../dom.js").Child | import("../dom.js").Child[])[]} children
 */
function refill(holder, ...children) {
  const typing = holder.contains(document.activeElement) && document.activeElement;
  const fresh = el("div", {}, ...children);
  const [before, after] = [holder, fresh].map((it) => [...it.querySelectorAll("input")]);
  if (!typing || before.length !== after.length) return fill(holder, [...fresh.children]);
  for (const [index, old] of before.entries()) {
    if (old !== typing) old.parentElement?.replaceWith(/** @type {Node} */ (after[index].parentElement));
    else old.className = after[index].className;
  }
}
