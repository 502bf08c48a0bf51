// An invitation's terms in full, and accepting them.

import { get, post } from "./api.js";
import { tell } from "./arrivals.js";
import { button, el } from "./dom.js";
import { form, moduleFields } from "./forms.js";
import { card, go, known, matchAddress, sheet } from "./frame.js";
import { newcomerForms } from "./identity.js";
import { sendOpening } from "./sending.js";

/**
 * @typedef {{heading: string, lines: string[]}} Differences
 * @typedef {{heading: string, text: string, caution: string, is_warning: boolean}} Term
 */

/**
 * Every difference from the bundled game, by kind. The kind that matters most is first, and open.
 * @param {Differences[]} groups
 */
export function differenceLists(groups) {
  return groups.map(({ heading, lines }, index) =>
    el("details", { class: "differences", open: index === 0 }, el("summary", {}, heading), el("ul", { tabindex: 0 }, lines.map((line) => el("li", {}, line)))),
  );
}

/** @param {string} id */
export async function invitationScreen(id) {
  const path = `/invitations/${encodeURIComponent(id)}`;
  /** @type {{host: string, title: string, needs_module: boolean, terms: Term[], differences: Differences[], checked: string[], comment: string}} */
  const { host, title, needs_module, terms, differences, checked, comment } = await get(path);
  const accept = async (/** @type {unknown} */ values) => {
    const { name, news } = await post(`${path}/accept`, values);
    await go(matchAddress(name));
    tell(news);
    await sendOpening(name);
  };
  const discard = () => post(`${path}/discard`).then(() => go("#/"));
  const help = "It must be the same file as theirs. If you have given it before, you need not again.";
  const answer = form("Accept, and send my answer", accept, needs_module && moduleFields("Your copy of the module", false, help));
  answer.lastElementChild?.append(button("Discard it", discard));
  return sheet(
    `${host} invites you to ${title}`,
    card(
      "Terms",
      el("dl", { class: "topics" }, terms.map(termRow)),
      el("div", { class: "under-topic" }, differenceLists(differences)),
      comment && el("blockquote", {}, comment),
      el("p", { class: "quiet" }, `✓ Verified: ${checked.join("; ")}.`),
      known.me ? answer : el("p", {}, el("strong", {}, "To accept, first make your keys.")),
    ),
    !known.me && newcomerForms(),
  );
}

/** @param {Term} term */
function termRow({ heading, text, caution, is_warning }) {
  const said = is_warning ? el("strong", { class: "warning" }, text) : text;
  return el("div", {}, el("dt", {}, heading), el("dd", {}, said, caution && el("div", { class: "quiet" }, caution)));
}
