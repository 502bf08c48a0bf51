// Proposals, refusals, rulings, resigning, and making a copy the live one.

import { change, download, matchPath } from "./api.js";
import { button, el, fill, showNotice } from "./dom.js";
import { consentDialog, field, formDialog, input, moduleFields, remarkField, select } from "./forms.js";
import { deliver } from "./sending.js";

/**
 * @typedef {import("./api.js").Match} Match
 * @typedef {import("./forms.js").Values} Values
 * @typedef {import("./dom.js").Child} Child
 * @typedef {() => Promise<void>} Refresh
 */

/** @type {Record<string, {label: string, fields: (match: Match, detail: string) => Child[]}>} */
const CHANGES = {
  "take-back": {
    label: "Take back orders",
    fields: (match, detail) => [
      field(
        "From turn file number (optional)",
        input("back_to", { type: "number", min: 1, max: match.sequence, value: detail }),
        "With none, your last orders are undone. The audit lists the numbers.",
      ),
    ],
  },
  void: {
    label: "Void my turn",
    fields: () => [el("p", {}, "This cancels a turn of yours that was refused, or whose dice the keeper does not give.")],
  },
  draw: { label: "End the game as a draw", fields: () => [] },
  pause: {
    label: "Stop both clocks",
    fields: () => [field("For how long", input("until", { required: true, placeholder: "10 days" }), "Or give the last day, as year-month-day.")],
  },
  keeper: {
    label: "Appoint or drop a dice keeper",
    fields: () => [field("The keeper's URL or email address", input("keeper"), "Leave it empty to do without one.")],
  },
  position: {
    label: "Correct the position",
    fields: (match) => [
      el("p", {}, button("Save the position", () => download(`${matchPath(match)}/state`), { class: "link" }), ", and edit it in a text editor."),
      field("The corrected file", input("position", { type: "file", required: true })),
    ],
  },
  module: {
    label: "Go on with another version of the module",
    fields: () => moduleFields("The new version", true),
  },
  rules: { label: "Go on under this pbem's newer rules", fields: () => [] },
  links: { label: "Commit to more dice", fields: () => [el("p", {}, "This is needed only after 65,536 draws.")] },
};

/** The changes whose effects are not plain from their names. */
const PREVIEWED = ["take-back", "position", "rules"];

/**
 * What is open between the players, in full.
 * @param {Match} match
 * @param {Refresh} refresh
 */
export function disputePanel(match, refresh) {
  const { offered, proposed, objection, refusal, ruling } = match.dispute;
  const { name } = match.opponent;
  return [
    ruling && el("section", { "aria-label": "Ruling" }, el("h2", {}, ruling.summary), ruling.reason && el("blockquote", {}, ruling.reason), list(ruling.details)),
    ...offered.map((offer) =>
      el(
        "section",
        { "aria-label": "Proposal" },
        el("h2", {}, `${name} proposes ${offer.summary}`),
        offer.comment && el("blockquote", {}, offer.comment),
        list(offer.details),
        offer.bar && el("p", {}, el("strong", {}, `You cannot agree to it. ${offer.bar}`)),
        el(
          "p",
          { class: "row" },
          !offer.bar && button("Agree", () => agree(match, offer, refresh), { class: "primary" }),
          button("Decline", () => offerRefusal(match, refresh, offer.id)),
        ),
      ),
    ),
    objection && el("section", {}, el("h2", {}, `${name} refused your turn`), el("blockquote", {}, objection)),
    refusal && el("section", {}, el("h2", {}, "You refused their turn"), el("blockquote", {}, refusal)),
    ...proposed.map((summary) => el("p", {}, `You have proposed ${summary}. It lapses if play moves on first.`)),
  ];
}

/** @param {string[]} lines */
function list(lines) {
  return lines.length > 0 && el("ul", {}, lines.map((line) => el("li", {}, line)));
}

/**
 * @param {Match} match
 * @param {import("./api.js").Offer} offer
 * @param {Refresh} refresh
 */
function agree(match, offer, refresh) {
  const sign = (/** @type {Values} */ values) => signAndSend(match, "/agree", { ...values, proposal: offer.id }, refresh);
  if (offer.change !== "module") return sign({});
  const copy = moduleFields("Your copy of that version", true);
  return formDialog("Agree to the new version", "Agree", sign, copy);
}

/**
 * @param {Match} match
 * @param {Refresh} refresh
 * @param {string} [subject] A change and any detail, as in `take-back 3`.
 */
export function offerProposal(match, refresh, subject = "") {
  const [asked, detail = ""] = subject.split(" ");
  const possible = Object.entries(CHANGES).filter(([value]) => value !== "module" || match.medium === "module");
  const kind = select("change", possible.map(([value, { label }]) => [value, label]));
  if (possible.some(([value]) => value === asked)) kind.value = asked;
  const details = el("div", {}, CHANGES[kind.value].fields(match, detail));
  const submit = el("button", { class: "primary" });
  const label = () => fill(submit, PREVIEWED.includes(kind.value) ? "See what it would do" : "Send the proposal");
  label();
  kind.addEventListener("change", () => {
    fill(details, CHANGES[kind.value].fields(match, ""));
    label();
  });
  const about = el("p", {}, "Nothing changes unless your opponent agrees.");
  formDialog("Propose a change", submit, (values) => propose(match, values, refresh), about, field("Change", kind), details, remarkField());
}

/**
 * @param {Match} match
 * @param {Values} values
 * @param {Refresh} refresh
 */
async function propose(match, values, refresh) {
  const asked = { ...values, back_to: Number(values.back_to || 0) };
  const sign = () => signAndSend(match, "/propose", asked, refresh);
  if (PREVIEWED.includes(values.change)) {
    const { summary, details } = await change(match, "/preview", asked);
    consentDialog("Send this proposal?", "Send the proposal", sign, { summary: `You propose ${summary}.`, remark: values.comment, details });
  } else {
    await sign();
  }
}

/**
 * @param {Match} match
 * @param {Refresh} refresh
 * @param {string} [proposal] The id of one. With none, all that are open are declined.
 */
export function offerRefusal(match, refresh, proposal = "") {
  const refuse = (/** @type {Values} */ values) => signAndSend(match, "/refuse", { ...values, proposal }, refresh);
  if (match.dispute.offered.length) return formDialog("Decline the proposal", "Decline it", refuse, remarkField("Why (optional)"));
  const about = "You can dispute a turn until you have answered it. Your opponent may then ask to void it, and play it again.";
  return formDialog("Dispute their turn", "Dispute it", refuse, el("p", {}, about), remarkField("What is wrong with it"));
}

/**
 * @param {Match} match
 * @param {Refresh} refresh
 */
export function offerResignation(match, refresh) {
  const resign = (/** @type {Values} */ values) => signAndSend(match, "/resign", values, refresh);
  const warning = el("p", {}, `${match.opponent.name} wins, and it cannot be taken back.`);
  formDialog("Resign this match?", el("button", { class: "danger" }, "Resign"), resign, warning, remarkField());
}

/**
 * @param {Match} match
 * @param {Refresh} refresh
 * @param {boolean} force
 */
export function offerConfirmation(match, refresh, force) {
  const confirm = async () => {
    await change(match, "/confirm", { force });
    showNotice("This is now the live copy.", 6);
    await refresh();
  };
  const warning =
    "First take in all that you have sent in this match, and stop using any other copy. A copy that lacks one of " +
    "your turns would sign another in its place, which your opponent's pbem refuses as cheating.";
  const dropping = force && el("p", {}, el("strong", {}, "Files of your opponent's that follow no turn here will be dropped."));
  formDialog("Play on this copy", "This copy is up to date", confirm, el("p", {}, warning), dropping);
}

/**
 * @param {Match} match
 * @param {string} path
 * @param {unknown} body
 * @param {Refresh} refresh
 */
async function signAndSend(match, path, body, refresh) {
  await change(match, path, body);
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  await deliver(match);
  await refresh();
}
