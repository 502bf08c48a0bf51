// A whole match checked again, with each side's luck.

import { download, matchPath, post } from "./api.js";
import { button, el, fill } from "./dom.js";
import { field, form, input } from "./forms.js";
import { card, fingerprint, matchAddress, sheet } from "./frame.js";
import { differenceLists } from "./invitation.js";

/**
 * @typedef {{side: string, dice: number, mean: number, expected: number, chance: number, counts: number[]}} Luck
 * @typedef {{sequence: number, author: string, orders: number, rolls: string[], verdict: string}} Turn
 * @typedef {{title: string, passed: boolean, findings: string[], luck: Luck[], turns: Turn[], differences: import("./invitation.js").Differences[],
 *   players: {name: string, email: string, fingerprint: string}[]}} Audit
 */

/** @param {string} name Of the player's own match. With none, it asks for anyone's record. */
export async function auditScreen(name) {
  if (!name) return recordScreen();
  const path = matchPath({ name });
  /** @type {Audit} */
  const audit = await post(`${path}/audit`);
  const files = card(
    "Show it to others",
    el("p", {}, "Anyone can audit the record, with no key. The report is a web page that replays the match. Both show every turn and remark, but nothing that is still sealed."),
    el("div", { class: "row" }, button("Save the record", () => download(`${path}/record`)), button("Save the report", () => download(`${path}/report`))),
  );
  const back = el("div", { class: "row corner" }, el("a", { class: "button", href: matchAddress(name) }, "Back to the match"));
  return sheet(`Audit of ${audit.title}`, back, cardsOf(audit, files));
}

function recordScreen() {
  const found = el("div", { class: "listing" });
  const check = async (/** @type {import("./forms.js").Values} */ values) => {
    fill(found);
    /** @type {Audit} */
    const audit = await post("/records/audit", values);
    fill(found, el("h2", {}, audit.title), cardsOf(audit));
  };
  const records = field("The record of one player, or of both", input("records", { type: "file", multiple: true, required: true }));
  return sheet("Audit a record", card("Anyone's match", form("Audit", check, records)), found);
}

/**
 * @param {Audit} audit
 * @param {HTMLElement} [beside] It goes next to the players.
 */
function cardsOf({ passed, findings, players, luck, turns, differences }, beside) {
  const verdict = card(passed ? "✓ The audit passed" : "✗ The audit failed", el("ul", {}, findings.map((line) => el("li", {}, line))));
  verdict.classList.add(passed ? "passed" : "failed");
  const people = players.map((player) => el("p", {}, el("strong", {}, player.name), ` ${player.email}`, fingerprint(player.fingerprint)));
  return [
    verdict,
    el("div", { class: "columns" }, card("Players", people), beside),
    differences.length > 0 && card("Differences from the bundled game", differenceLists(differences)),
    luck.length > 0 && card("Luck", el("div", { class: "columns" }, luck.map(luckChart))),
    turns.length > 0 && card("Turn files", turnTable(turns)),
  ];
}

/** @param {Luck} luck */
function luckChart({ side, dice, mean, expected, chance, counts }) {
  const most = Math.max(...counts);
  const bars = counts.map((times, index) => el("div", { class: "row" }, el("b", {}, String(index + 1)), el("progress", { value: times, max: most }), String(times)));
  const summary = `${dice} ${dice === 1 ? "die" : "dice"}, with a mean of ${mean.toFixed(2)} against a fair ${expected.toFixed(2)}. Fair dice are as far off ${Math.round(chance * 100)}% of the time.`;
  return el("div", { class: "luck" }, el("h3", {}, `${side}, d${counts.length}`), el("p", { class: "quiet" }, summary), bars);
}

/** @param {Turn[]} turns */
function turnTable(turns) {
  const heading = el("tr", {}, ["File", "Signed by", "Orders", "Verdict", "Dice"].map((text) => el("th", { scope: "col" }, text)));
  const rows = turns.map(({ sequence, author, orders, verdict, rolls }) =>
    el("tr", {}, [sequence, author, orders, verdict, rolls.join("\n")].map((cell) => el("td", {}, String(cell)))),
  );
  return el("table", { class: "ledger" }, el("thead", {}, heading), el("tbody", {}, rows));
}
