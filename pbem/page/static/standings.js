// For a director: the standings that a folder of match records gives.

import { post, save, upload } from "./api.js";
import { button, el, fill } from "./dom.js";
import { field, form, input } from "./forms.js";
import { card, sheet } from "./frame.js";

/** @typedef {{title: string, about: string, columns: {heading: string, kind: string}[], rows: string[][]}} Table */

const NOT_A_RECORD = /(^|\/)(\.|~\$|standings\.(csv|html)$)/;

export function standingsScreen() {
  const picker = el("input", { type: "file", webkitdirectory: true, required: true });
  const found = el("div", { class: "listing" });
  const audit = async (/** @type {import("./forms.js").Values} */ { title }) => {
    fill(found, el("p", { role: "status" }, "Checking every match…"));
    try {
      fill(found, results(await post("/standings", { title, files: await uploadAll([...(picker.files ?? [])]) })));
    } catch (error) {
      fill(found);
      throw error;
    }
  };
  const help = "Each player saves a record from the audit of their match. Ask both for theirs.";
  const fields = el("div", { class: "columns" }, field("The folder of records", picker, help), field("A title for the web page (optional)", input("title")));
  const one = el("div", { class: "row corner" }, el("a", { class: "button", href: "#/audit" }, "Audit one match, or rule on it"));
  return sheet("Standings", one, card("Match records", form("Audit them all", audit, fields)), found);
}

/** @param {File[]} files */
async function uploadAll(files) {
  /** @type {[string, string][]} */
  const uploads = [];
  for (const file of files) {
    const name = file.webkitRelativePath.split("/").slice(1).join("/");
    if (!NOT_A_RECORD.test(name)) uploads.push([name, await upload(file)]);
  }
  return Object.fromEntries(uploads.toSorted());
}

/** @param {{summary: string, tables: Table[], csv: string, html: string}} standings */
function results({ summary, tables, csv, html }) {
  const saving = (/** @type {string} */ text, /** @type {string} */ name) => () => save(new Blob([text], { type: "application/octet-stream" }), name);
  const files = [button("Save the web page", saving(html, "standings.html")), button("Save the spreadsheet", saving(csv, "standings.csv"))];
  return [el("p", { class: "row" }, el("strong", { role: "status" }, summary), files), ...tables.map(tableCard)];
}

/** @param {Table} table */
function tableCard({ title, about, columns, rows }) {
  const heading = el("tr", {}, columns.map((column) => el("th", { scope: "col", class: column.kind }, column.heading)));
  const body = rows.map((row) => el("tr", {}, row.map((cell, index) => el("td", { class: columns[index].kind }, columns[index].kind === "key" ? el("code", {}, cell) : cell))));
  return card(title, el("p", { class: "quiet" }, about), el("table", { class: "ledger" }, el("thead", {}, heading), el("tbody", {}, body)));
}
