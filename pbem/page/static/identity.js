// The player's keys: making, locking, backing up and restoring them, and comparing fingerprints.

import { download, post, Refusal } from "./api.js";
import { desktopCard } from "./desktop.js";
import { button, el, showNotice } from "./dom.js";
import { field, form, formDialog, input } from "./forms.js";
import { card, fingerprint, go, known, sheet } from "./frame.js";

/** @typedef {import("./frame.js").Me} Me */

const secret = { type: "password" };

export async function identityScreen() {
  const { me } = known;
  if (!me) return sheet("Your keys", newcomerForms());
  return sheet("Your keys", el("div", { class: "columns" }, ownKeys(me), el("div", { class: "stacked" }, opponents(me), await desktopCard())));
}

export function unlockScreen() {
  const unlock = async (/** @type {unknown} */ values) => {
    await post("/identity/unlock", values);
    await go();
  };
  const passphrase = field("Passphrase", input("passphrase", { ...secret, autofocus: true, required: true }));
  return sheet("Your keys are locked", el("div", { class: "card narrow" }, form("Unlock", unlock, passphrase)));
}

export function newcomerForms() {
  const create = async (/** @type {import("./forms.js").Values} */ { name, email, passphrase, again }) => {
    checkSame(passphrase, again);
    await post("/identity", { name, email, passphrase });
    await go();
    const backUp = button("Save a backup", () => download("/identity/backup").then(() => notice.remove()));
    /** @type {HTMLElement} */
    const notice = showNotice(el("div", {}, el("p", {}, "Your keys are made. With a backup of them and your mail, every match can be rebuilt."), backUp), 20);
  };
  const restore = async (/** @type {unknown} */ values) => {
    await post("/identity/restore", values);
    await go("#/");
    showNotice("Your keys are restored. To rebuild your matches, drop all their mail here, sent and received, or set up your mail account.");
  };
  return el(
    "div",
    { class: "columns" },
    card(
      "New here",
      el("p", {}, "Make the keys that sign your turns. They stay on this computer, and there is nothing to sign up for."),
      form(
        "Make my keys",
        create,
        field("Your name", input("name", { required: true, maxlength: 80 })),
        field("The email address that you play from", input("email", { required: true, inputmode: "email" })),
        el("details", {}, el("summary", {}, "Lock them with a passphrase"), newPassphraseFields()),
      ),
    ),
    card(
      "Played before",
      el("p", {}, "Bring your keys from another computer."),
      form(
        el("button", {}, "Restore my keys"),
        restore,
        field("Your backup", input("file", { type: "file", required: true })),
        field("Its passphrase, if it has one", input("passphrase", secret)),
      ),
    ),
  );
}

/** @param {Me} me */
function ownKeys(me) {
  const warning = me.has_passphrase ? "It is locked by your passphrase." : "It has no passphrase, so whoever has it can play as you.";
  return card(
    me.name,
    el("p", { class: "quiet" }, me.email),
    el("p", {}, "Your fingerprint:", fingerprint(me.fingerprint)),
    el("p", {}, `With a backup and your mail, every match can be rebuilt. Keep it away from this computer, and never send it to an opponent. ${warning}`),
    el(
      "div",
      { class: "row" },
      button("Save a backup", () => download("/identity/backup"), { class: "primary" }),
      button(me.has_passphrase ? "Change the passphrase" : "Set a passphrase", () => changePassphrase(me)),
    ),
    el("p", { class: "quiet" }, `Your keys and matches are in ${me.folder}`),
  );
}

/** @param {Me} me */
function opponents(me) {
  const entries = me.opponents.map(({ name, email, verified }) =>
    el(
      "li",
      {},
      el("div", {}, el("strong", {}, name), el("div", { class: "quiet" }, email)),
      verified ? el("span", { class: "verified" }, "✓ Verified") : button("Compare fingerprints", compareFingerprints),
    ),
  );
  const why = "Comparing fingerprints by phone, once, proves that nobody stands between you.";
  return card("Opponents", el("p", {}, why), entries.length ? el("ul", { class: "people" }, entries) : el("p", { class: "quiet" }, "None yet."));
}

/** The opponent's is typed and not ticked, since a glance passes a forgery that begins and ends alike. */
export function compareFingerprints() {
  const trust = async (/** @type {unknown} */ values) => {
    const { name, email } = await post("/identity/trust", values);
    showNotice(`That is the fingerprint of ${name} <${email}>, whose keys are now verified.`, 8);
    await go();
  };
  formDialog(
    "Compare fingerprints",
    "Compare",
    trust,
    el("p", {}, "By phone or in person, and not by email, read yours to your opponent:", fingerprint(known.me?.fingerprint ?? "")),
    field("Type the one that they read to you", input("fingerprint", { required: true, spellcheck: "false" })),
  );
}

/** @param {string} email */
export function forgetKeys(email) {
  const forget = async () => {
    await post("/identity/forget", { email });
    showNotice("Their old keys are dropped. Take in their file again, and compare fingerprints.");
  };
  const warning = `Do this only if ${email} has told you, and not by email, that they have new keys. Matches already begun keep the old ones.`;
  formDialog("Drop their old keys", el("button", { class: "danger" }, "Drop them"), forget, el("p", {}, warning));
}

/** @param {Me} me */
function changePassphrase(me) {
  const change = async (/** @type {import("./forms.js").Values} */ { old, passphrase, again }) => {
    checkSame(passphrase, again);
    await post("/identity/passphrase", { old, new: passphrase });
    await go();
    showNotice("Done. Save a new backup: older ones are as they were.", 10);
  };
  const old = me.has_passphrase && field("Present passphrase", input("old", secret), "Leave the new one empty to do without.");
  formDialog("Passphrase", "Save", change, old, newPassphraseFields());
}

function newPassphraseFields() {
  return [field("New passphrase", input("passphrase", secret)), field("The same again", input("again", secret), "Nobody can recover one that is lost.")];
}

/**
 * @param {string} passphrase
 * @param {string} again
 */
function checkSame(passphrase, again) {
  if (passphrase !== again) throw new Refusal({ reason: "usage", message: "The two passphrases differ. Type them again.", next: [] });
}
