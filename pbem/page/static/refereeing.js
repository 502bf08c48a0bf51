// For a match's referee: choosing a ruling, reading what it would do, signing it, and saving it for the players.

import { download, post } from "./api.js";
import { button, el, fill } from "./dom.js";
import { consentDialog, field, form, input, select } from "./forms.js";
import { card } from "./frame.js";

/**
 * @typedef {import("./audit.js").Audit} Audit
 * @typedef {import("./forms.js").Values} Values
 * @typedef {import("./dom.js").Child} Child
 */

/** @type {Record<string, {label: string, fields: (audit: Audit, records: string) => Child[]}>} */
const DECISIONS = {
  forfeit: { label: "A player forfeits", fields: (audit) => [playerField("Who forfeits", audit)] },
  win: { label: "A player wins", fields: (audit) => [playerField("Who wins", audit)] },
  draw: { label: "It is a draw", fields: () => [] },
  void: {
    label: "Turns are played again",
    fields: () => [field("From turn file number", input("turn", { type: "number", min: 1, required: true }), "The dice that it begins with stand.")],
  },
  position: {
    label: "The position is corrected",
    fields: (_, records) => [
      field(
        "The corrected file",
        input("position", { type: "file", required: true }),
        el("span", {}, button("Save the position", () => download("/rulings/state", { records }), { class: "link" }), ", and edit it in a text editor."),
      ),
    ],
  },
};

/**
 * @param {Audit} audit Of a match whose terms name the player as referee.
 * @param {string} records Their uploads.
 * @param {() => Promise<void>} onSigned
 */
export function refereeCard(audit, records, onSigned) {
  const decision = select("decision", Object.entries(DECISIONS).map(([value, { label }]) => [value, label]));
  const details = el("div");
  const showFields = () => fill(details, DECISIONS[decision.value].fields(audit, records));
  decision.addEventListener("change", showFields);
  showFields();
  const review = (/** @type {Values} */ values) => offerToSign({ ...values, records, turn: Number(values.turn || 0) }, values.reason, onSigned);
  const fields = el("div", { class: "columns" }, field("Your ruling", decision), details, field("The reason, for both players (optional)", input("reason")));
  return card("You are its referee", signedRulings(audit, records), form(el("button", {}, "See what it would do"), review, fields));
}

/**
 * @param {string} label
 * @param {Audit} audit
 */
function playerField(label, { players }) {
  const control = select("player", [["", "Choose"], ...players.map(playerChoice)]);
  control.required = true;
  return field(label, control);
}

/**
 * @param {Audit["players"][0]} player
 * @returns {[string, string]} With the key, since both may have taken one name.
 */
function playerChoice({ name, fingerprint }) {
  return [fingerprint, `${name} (key ${fingerprint.slice(0, 9)})`];
}

/**
 * @param {object} asked
 * @param {string} reason
 * @param {() => Promise<void>} onSigned
 */
async function offerToSign(asked, reason, onSigned) {
  /** @type {{summary: string, details: string[]}} */
  const { summary, details } = await post("/rulings/explain", asked);
  const sign = async () => {
    await post("/rulings", { ...asked, shown: summary });
    dialog.close();
    await onSigned();
  };
  /** @type {HTMLDialogElement} */
  const dialog = consentDialog("Sign this ruling?", "Sign it", sign, { summary, remark: reason, details });
}

/**
 * @param {Audit} audit
 * @param {string} records
 */
function signedRulings({ own_rulings, players, passed }, records) {
  if (!own_rulings.length) return null;
  const saving = (/** @type {string} */ label, /** @type {string | number} */ file, isMain = false) =>
    button(label, () => download(`/rulings/${file}`, { records }), { class: isMain && "primary" });
  const latestFirst = own_rulings.toSorted((a, b) => b - a);
  return el(
    "div",
    { class: "signed" },
    el("p", {}, `Mail each ruling to both ${players.map(({ email }) => email).join(" and ")}, who take it in like a turn.`),
    el(
      "p",
      { class: "row" },
      latestFirst.map((number, index) => saving(`Save ruling ${number}`, number, index === 0)),
      passed && saving("Save the record with your rulings", "record"),
    ),
  );
}
