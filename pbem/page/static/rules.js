// A game's rules, with where each comes from, and a search among them.

import { el, fill } from "./dom.js";

/** @typedef {{number: string, summary: string, status: string, source: string}} Rule */

/** @type {Record<string, string>} */
const SOURCES = { ruling: "Our ruling.", unconfirmed: "A base rule, known at second hand.", "stand-in": "A stand-in of ours." };

/** @param {Rule[]} rules */
export function ruleList(rules) {
  const list = el("dl", { class: "rules" });
  const show = (wanted = "") => {
    const found = rules.filter(({ number, summary }) => `${number} ${summary}`.toLowerCase().includes(wanted.toLowerCase()));
    fill(list, found.length ? found.flatMap(entry) : "No rule has those words.");
  };
  show();
  return [el("input", { type: "search", "aria-label": "Find a rule", placeholder: "Find a rule", oninput: ({ target }) => show(target.value) }), list];
}

/** @param {Rule} rule */
function entry({ number, summary, status, source }) {
  const remarks = [SOURCES[source], status === "declared" && "Declared: it is not checked."].filter(Boolean).join(" ");
  return [el("dt", {}, number), el("dd", {}, summary.replaceAll("`", ""), " ", el("i", { class: "quiet" }, remarks))];
}
