// A whole match checked again, with each side's luck.

import { download, get, matchPath, post } from "./api.js";
import { button, el } from "./dom.js";
import { card, fingerprint, matchAddress, sheet } from "./frame.js";
import { differenceLists } from "./invitation.js";

/**
 * @typedef {{side: string, dice: number, mean: number, expected: number, chance: number, counts: number[]}} Luck
 * @typedef {{sequence: number, author: string, orders: number, rolls: string[], verdict: string}} Turn
 * @typedef {{passed: boolean, findings: string[], luck: Luck[], turns: Turn[], differences: import("./invitation.js").Differences[],
 *   players: {name: string, email: string, fingerprint: string}[]}} Audit
 */

/** @param {string} name */
export async function auditScreen(name) {
  const path = matchPath({ name });
  /** @type {[import("./api.js").Match, Audit]} */
  const [match, { passed, findings, players, luck, turns, differences }] = await Promise.all([get(path), post(`${path}/audit`)]);
  const verdict = card(passed ? "✓ The audit passed" : "✗ The audit failed", el("ul", {}, findings.map((line) => el("li", {}, line))));
  verdict.classList.add(passed ? "passed" : "failed");
  const people = players.map((player) => el("p", {}, el("strong", {}, player.name), ` ${player.email}`, fingerprint(player.fingerprint)));
  const files = card(
    "Show it to others",
    el("p", {}, "Anyone can audit the record, with no key. The report is a web page that replays the match. Both show every turn and remark, but nothing that is still sealed."),
    el("div", { class: "row" }, button("Save the record", () => download(`${path}/record`)), button("Save the report", () => download(`${path}/report`))),
  );
  return sheet(
    `Audit of ${match.title}`,
    el("div", { class: "row corner" }, el("a", { class: "button", href: matchAddress(name) }, "Back to the match")),
    verdict,
    el("div", { class: "columns" }, card("Players", people), files),
    differences.length > 0 && card("Differences from the bundled game", differenceLists(differences)),
    luck.length > 0 && card("Luck", el("div", { class: "columns" }, luck.map(luckChart))),
    turns.length > 0 && card("Turn files", turnTable(turns)),
  );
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
