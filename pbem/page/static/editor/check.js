// The Check and play tab: what `pbem pack check` says, and the ways on from a sound game.

import { download, post } from "../api.js";
import { button, count, el, fill } from "../dom.js";
import { field, form, select } from "../forms.js";
import { card, go } from "../frame.js";

/**
 * @typedef {import("./project.js").Project} Project
 * @typedef {[where: string, problem: string, fix: string]} Finding
 * @typedef {{faults: Finding[], remarks: Finding[], provenance: [string, number, number, number][],
 *   rules_checked: boolean, scenarios: Record<string, string>, sides: Record<string, string>}} Report
 */

const MOST_SHOWN = 100;

/**
 * @param {Project} project
 * @returns {import("./editor.js").Tab}
 */
export function checkTab(project) {
  const element = el("div", { class: "sheet" });
  const update = async () => {
    fill(element, el("p", { class: "lead", role: "status" }, "Checking…"));
    /** @type {[Report, string | null]} */
    const [report, begun] = await Promise.all([project.get("/check"), project.get("/practice")]);
    const { faults, remarks } = report;
    const verdict = card(faults.length ? count(faults.length, "fault") : "No faults", findings([...faults, ...remarks]));
    verdict.classList.add(faults.length ? "failed" : "passed");
    fill(element, verdict, !faults.length && el("div", { class: "columns" }, play(project, report, begun), sources(report)));
  };
  return { element, update };
}

/** @param {Finding[]} all */
function findings(all) {
  const items = all.slice(0, MOST_SHOWN).map(([where, problem, fix]) => el("li", {}, where && el("strong", {}, `${where}: `), `${problem}. ${fix}`));
  return el("ul", { hidden: !all.length }, items, all.length > MOST_SHOWN && el("li", {}, `And ${all.length - MOST_SHOWN} more.`));
}

/**
 * @param {Project} project
 * @param {Report} report
 * @param {string | null} begun The name of any practice that is under way.
 */
function play(project, { rules_checked, scenarios, sides }, begun) {
  const start = async (/** @type {import("../forms.js").Values} */ seat) =>
    go(`#/practice/${encodeURIComponent((await post(`${project.path}/practice`, seat)).name)}`);
  const seat = el("div", { class: "pair" }, field("Scenario", select("scenario", Object.entries(scenarios))), field("You play", select("side", Object.entries(sides))));
  return card(
    "Play it",
    rules_checked ? form("Practise against the computer", start, seat) : el("p", {}, "Its rules are not checked, so it is played in VASSAL with fair dice."),
    begun && el("p", {}, el("a", { href: `#/practice/${encodeURIComponent(begun)}` }, "Go on with your last practice"), ", as the game was then."),
    el("p", {}, el("a", { class: "button primary", href: `#/invite/${encodeURIComponent(project.view.name)}` }, "Invite an opponent")),
    el("p", { class: "quiet" }, "The invitation carries all that you have entered, and no picture."),
    el(
      "div",
      { class: "row" },
      button("Save the VASSAL module", () => download(`${project.path}/module`)),
      project.view.map && button("Save the map as a picture", () => download(`${project.path}/map`)),
    ),
  );
}

/** @param {Report} report */
function sources({ provenance }) {
  const head = el("tr", {}, ["", "Printed", "Stand-in", "Yours"].map((text) => el("th", {}, text)));
  const rows = provenance.map(([part, ...numbers]) => el("tr", {}, el("th", {}, part), numbers.map((number) => el("td", {}, number.toLocaleString("en")))));
  return card("Where its values come from", el("table", { class: "ledger" }, head, rows));
}
