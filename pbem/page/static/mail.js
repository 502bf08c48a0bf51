// The mail account, with which pbem sends and fetches turns by itself.

import { get, post, Refusal } from "./api.js";
import { tell } from "./arrivals.js";
import { button, el, errorBox, fill, nextStep, showError, showNotice } from "./dom.js";
import { field, form, input, select } from "./forms.js";
import { card, go, known, sheet } from "./frame.js";
import { newcomerForms } from "./identity.js";

/** @typedef {{address: string, imap: string, smtp: string}} Account */

const PURPOSE =
  "With an account, Send mails your turn. While this page is open, pbem fetches your opponent's turns, verifies them " +
  "and answers dice. It accepts nothing for you, and leaves your other mail untouched and unread.";

export async function mailScreen() {
  if (!known.me) return sheet("First, your keys", newcomerForms());
  /** @type {Account | null} */
  const account = await get("/mail").catch((error) => (showError(error), null));
  const present = el("div", {}, account ? accountCard(account) : byHandCard());
  const saved = async () => {
    const results = el("div");
    fill(present, accountCard(await get("/mail"), results));
    await check(results);
  };
  const settings = card(account ? "Change it" : "Set up an account", await settingsForm(account?.address ?? known.me.email, saved));
  return sheet("Mail", el("p", { class: "lead" }, PURPOSE), el("div", { class: "columns uneven" }, present, settings));
}

/** Go to the account's settings. If they are in view already, what has been typed there stays. */
export function setUpMail() {
  return location.hash === "#/mail" ? document.getElementsByName("password")[0]?.focus() : go("#/mail");
}

/** With `everything`, every folder is searched again from the start. */
export async function fetchMail(everything = false) {
  /** @type {import("./arrivals.js").News[]} */
  const news = await post("/mail/fetch", { everything });
  if (news.length) tell(news);
  else showNotice("No new turns.", 4);
}

function byHandCard() {
  return card("You mail by hand", el("p", {}, "Send gives you a message to paste into any email. Paste or drop your opponent's anywhere on this page."));
}

/** @param {Account} account */
function accountCard({ address, imap, smtp }, results = el("div", {}, known.mail?.error && errorBox(new Refusal(known.mail.error)))) {
  return card(
    address,
    el("p", {}, `Mail comes from ${imap} and goes through ${smtp}.`),
    el(
      "p",
      { class: "row" },
      button("Test", () => check(results)),
      button("Search all folders", () => fetchMail(true)),
      button("Remove", () => post("/mail/remove").then(() => go())),
    ),
    results,
  );
}

/** @param {HTMLElement} results */
async function check(results) {
  fill(results, el("p", { role: "status" }, "Sending you a message, and waiting for it…"));
  /** @type {{steps: string[], error: import("./api.js").Fault | null}} */
  const { steps, error } = await post("/mail/check");
  const verdict = error ? errorBox(new Refusal(error)) : el("p", { class: "verified", role: "status" }, "The account works.");
  fill(results, steps.map((step) => el("p", {}, `✓ ${step}`)), verdict);
}

/**
 * @param {string} first The address to begin with.
 * @param {() => Promise<void>} saved
 */
async function settingsForm(first, saved) {
  const address = input("address", { required: true, inputmode: "email", value: first });
  const advice = el("p", { class: "advice" });
  const more = el("details");
  const advise = async () => {
    const provider = await get("/mail/provider", { address: address.value });
    fill(advice, provider.known ? nextStep(provider.advice) : "pbem does not know this provider's servers. Its help pages, or your mail program, list them.");
    more.open ||= !provider.known;
    return provider;
  };
  const { variable } = await advise();
  address.addEventListener("change", () => advise().catch(showError));
  const source = select("source", [["keyring", "In this computer's keyring"], ["environment", `Nowhere: take it from ${variable}`]]);
  fill(
    more,
    el("summary", {}, "Servers and more"),
    el("div", { class: "columns" }, field("Incoming server (IMAP)", input("imap")), field("Outgoing server (SMTP)", input("smtp"))),
    el("div", { class: "columns" }, field("Login name, if not the address", input("user")), field("Keep the password", source)),
    field("A private server's certificate", input("certificate", { type: "file" })),
    el("p", { class: "quiet" }, "A login that comes from another program, as OAuth does, is set up in a terminal: see the manual's page on mail."),
  );
  const setUp = (/** @type {unknown} */ values) => post("/mail", values).then(saved);
  return form("Save and test", setUp, field("Address", address), advice, field("Password", input("password", { type: "password" })), more);
}
