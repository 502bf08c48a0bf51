// A whole match checked again, with each side's luck.

import { download, matchPath, post } from "./api.js";
import { button, el, fill } from "./dom.js";
import { field, form, input } from "./forms.js";
import { card, fingerprint, matchAddress, sheet } from "./frame.js";
import { differenceLists } from "./invitation.js";
import { refereeCard } from "./refereeing.js";

/**
 * @typedef {{side: string, dice: number, mean: number, expected: number, chance: number, counts: number[]}} Luck
 * @typedef {{sequence: number, author: string, orders: number, rolls: string[], verdict: string}} Turn
 * @typedef {{title: string, passed: boolean, is_disputed: boolean, findings: Record<string, string[]>, luck: Luck[], turns: Turn[], differences: import("./invitation.js").Differences[],
 *   players: {name: string, email: string, fingerprint: string}[], may_rule: boolean, own_rulings: number[]}} Audit
 */

const FIRST_TOPICS = ["Result", "Disputes"];
const VERDICTS = { passed: "✓ The audit passed", disputed: "⚠ The audit passed, but the match is in dispute", failed: "✗ The audit failed" };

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
  const check = async (/** @type {import("./forms.js").Values} */ { records }) => {
    fill(found);
    /** @type {Audit} */
    const audit = await post("/records/audit", { records });
    const showSigned = async () => {
      await check({ records });
      /** @type {HTMLElement | null} */ (found.querySelector(".signed button"))?.focus();
    };
    const [verdict, ...rest] = cardsOf(audit);
    fill(found, el("h2", { tabindex: -1 }, `${audit.title}: ${audit.players.map((it) => it.name).join(" against ")}`), verdict, audit.may_rule && refereeCard(audit, records, showSigned), rest);
    found.querySelector("h2")?.focus();
    found.scrollIntoView();
  };
  const help = "If its terms name you as referee, you can then rule on it.";
  const picker = field("The record of one player, or of both", input("records", { type: "file", multiple: true, required: true }), help);
  return sheet("Audit a record", card("Anyone's match", form("Audit", check, picker)), found);
}

/**
 * @param {Audit} audit
 * @param {HTMLElement} [beside] It goes next to the players.
 */
function cardsOf(audit, beside) {
  const { players, luck, turns, differences } = audit;
  const people = players.map((player) => el("p", {}, el("strong", {}, player.name), ` ${player.email}`, fingerprint(player.fingerprint)));
  return [
    verdictCard(audit),
    el("div", { class: "columns" }, card("Players", el("div", { class: "columns wide" }, people)), beside),
    differences.length > 0 && card("Differences from the bundled game", differenceLists(differences)),
    luck.length > 0 && card("Luck", el("div", { class: "columns" }, luck.map(luckChart))),
    turns.length > 0 && card("Turn files", turnTable(turns)),
  ];
}

/** @param {Audit} audit */
function verdictCard({ passed, is_disputed, findings }) {
  const topics = [...new Set([...FIRST_TOPICS, ...Object.keys(findings)])].filter((topic) => topic in findings);
  const rows = topics.map((topic) => el("div", {}, el("dt", {}, topic), el("dd", {}, findingList(findings[topic]))));
  const look = passed ? (is_disputed ? "disputed" : "passed") : "failed";
  const verdict = card(VERDICTS[look], el("dl", { class: "topics" }, rows));
  verdict.classList.add(look);
  return verdict;
}

/**
 * Each has a bullet, so that a player's words that wrap onto a new line do not pass for one.
 * @param {string[]} findings
 */
function findingList(findings) {
  return el("ul", {}, findings.map((finding) => el("li", {}, finding)));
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
