// Home: every match, whose move it is, and for how long.

import { get } from "./api.js";
import { pickFiles } from "./arrivals.js";
import { desktopOffer } from "./desktop.js";
import { button, el, fill } from "./dom.js";
import { known, matchAddress, sheet } from "./frame.js";
import { newcomerForms } from "./identity.js";
import { timeWarning } from "./time.js";
import { howLong, moment, needsMe, whoseMove } from "./words.js";

/**
 * @typedef {import("./api.js").Match} Match
 * @typedef {{matches: Match[], invitations: {id: string, host: string, title: string}[], damaged: string[]}} Listing
 */

/** @returns {Promise<import("./frame.js").Screen>} */
export async function homeScreen() {
  const list = el("div", { class: "listing" });
  let shown = "";
  const refresh = async () => {
    /** @type {Listing} */
    const listing = await get("/matches");
    if (shown !== (shown = JSON.stringify(listing))) fill(list, rows(listing));
  };
  await refresh();
  const drop = el(
    "p",
    { class: "drop-zone" },
    "Got a turn or an invitation? Drop the file or email anywhere, paste it, or ",
    button("choose a file", pickFiles, { class: "link" }),
    ".",
  );
  const editor = el("a", { class: "button", href: "#/editor" }, "Your own games and maps");
  const practice = el("a", { class: "button", href: "#/practice" }, "Practise against the computer");
  if (!known.me) {
    const about = el("p", { class: "lead" }, "Play board wargames by email, with dice that nobody can reload and moves that are checked.");
    return { ...sheet("Welcome to pbem", el("div", { class: "row corner" }, editor, practice), about, list, newcomerForms(), drop), refresh };
  }
  const invite = el("a", { class: "button primary", href: "#/invite" }, "Invite an opponent");
  return { ...sheet("Your matches", el("div", { class: "row corner" }, editor, practice, invite), list, drop, await desktopOffer()), refresh };
}

/** @param {Listing} listing */
function rows({ matches, invitations, damaged }) {
  const rank = (/** @type {Match} */ match) => (needsMe(match) ? 0 : match.over ? 2 : 1);
  const sorted = matches.toSorted((a, b) => rank(a) - rank(b) || (a.since ?? 0) - (b.since ?? 0));
  const all = [
    ...invitations.map(({ id, host, title }) =>
      row(`#/invitation/${id}`, el("span", { class: "badge mine" }, "Invitation"), title, `from ${host}`, "Read its terms"),
    ),
    ...sorted.map(matchRow),
    ...damaged.map((name) => row(matchAddress(name), el("span", { class: "badge over" }, "Damaged"), name, "It cannot be opened", "See why")),
  ];
  return all.length || !known.me ? all : el("p", { class: "lead" }, "You have no match yet. Invite an opponent, or take in their invitation.");
}

/** @param {Match} match */
function matchRow(match) {
  const side = match.side_names[match.side];
  const about = `${match.scenario_title} · ${side ? `${side} against` : "against"} ${match.opponent.name}`;
  const [where, when] = match.over ? [match.result ?? "", ""] : [match.accepted ? moment(match) : "Not accepted yet", howLong(match.since)];
  return row(matchAddress(match.name), whoseMove(match), match.title, about, [where, el("div", {}, timeWarning(match))], when);
}

/**
 * @param {string} href
 * @param {HTMLElement} badge
 * @param {string} title
 * @param {string} about
 * @param {string | import("./dom.js").Child[]} where
 */
function row(href, badge, title, about, where, when = "") {
  return el(
    "a",
    { class: "card entry", href },
    el("div", {}, badge, el("div", { class: "quiet" }, when)),
    el("div", {}, el("h2", {}, title), el("div", { class: "quiet" }, about)),
    el("div", {}, where),
  );
}
