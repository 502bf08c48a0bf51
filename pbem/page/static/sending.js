// Send and Roll and, with no mail account, the message that the player sends by hand.

import { change, matchPath, post, Refusal, save } from "./api.js";
import { button, el, showDialog, showError, showNotice } from "./dom.js";
import { field, formDialog, input } from "./forms.js";
import { known } from "./frame.js";
import { eventList } from "./words.js";

/**
 * @typedef {import("./api.js").Match} Match
 * @typedef {import("./api.js").GameEvent} GameEvent
 * @typedef {{to: string, subject: string, body: string, files: {name: string, text: string, email: string}[]}} Message
 * @typedef {{to: string, signed: number | null, mailed: string[], message: Message | null, events: GameEvent[],
 *   error: import("./api.js").Fault | null}} Delivery
 */

const LONGEST_LINK = 1900;

/**
 * @param {Match} match
 * @param {{comment?: string, now?: boolean, by_links?: boolean, by_hand?: boolean}} how
 */
export async function send(match, how) {
  return showDelivery(await change(match, "/send", how));
}

/**
 * Send what is signed already, and sign nothing more.
 * @param {{name: string}} match
 */
export async function deliver(match) {
  await post(`${matchPath(match)}/deliver`).then(showDelivery, showError);
}

/**
 * An invitation or an acceptance.
 * @param {string} name
 */
export async function sendOpening(name) {
  await deliver({ name });
  dispatchEvent(new Event("arrival"));
}

/**
 * @param {Match} match
 * @param {string} [first] The first turn to send.
 */
export function offerResend(match, first) {
  const resend = async (/** @type {import("./forms.js").Values} */ { to, by_hand }) => {
    const how = { first: first ? Number(first) : null, to, by_hand: Boolean(by_hand) };
    showDelivery(await post(`${matchPath(match)}/resend`, how));
  };
  formDialog(
    "Send again",
    "Send again",
    resend,
    el("p", {}, "The same files go again: those that have not been answered. That is always harmless."),
    field("Their new address, if it has changed", input("to", { inputmode: "email" })),
    known.mail && el("p", {}, el("label", {}, input("by_hand", { type: "checkbox" }), " I will mail it myself")),
  );
}

/** @param {GameEvent[]} events */
export function showDice(events) {
  const rolls = events.filter((event) => event.dice?.length);
  document.querySelector(".notice:has(.events)")?.remove();
  if (rolls.length) showNotice(el("div", {}, el("strong", {}, "The keeper's dice"), eventList(rolls)), 15);
}

/** @param {Delivery} delivery */
function showDelivery(delivery) {
  const { to, mailed, message, events, error } = delivery;
  showDice(events);
  if (mailed.length) showNotice(`✓ Mailed to ${to}.`, 6);
  if (message) showMessage(message);
  if (error) showError(new Refusal(error));
  else if (!mailed.length && !message) {
    showNotice(events.length ? "The dice leave a decision to you, so nothing is sent yet." : "There is nothing to send until you have played your turn to its end.", 6);
  }
  return delivery;
}

/** @param {Message} message */
function showMessage({ to, subject, body, files }) {
  const text = el("textarea", { readonly: true, rows: 5, "aria-label": "The message" }, body);
  const copied = el("span", { role: "status", class: "verified" });
  const copy = async () => {
    await navigator.clipboard.writeText(body);
    copied.textContent = "✓ Copied. Paste it into an email.";
  };
  const copyOrSelect = () =>
    copy().catch(() => {
      text.select();
      copied.textContent = "It is selected: copy it with the keyboard.";
    });
  const heading = `mailto:${to.split("@").map(encodeURIComponent).join("@")}?subject=${encodeURIComponent(subject)}`;
  const whole = `${heading}&body=${encodeURIComponent(body.replaceAll("\n", "\r\n"))}`;
  const write = el("a", { class: "button", href: whole.length > LONGEST_LINK ? heading : whole, onclick: copyOrSelect }, "Start an email");
  const saveAll = (/** @type {(file: Message["files"][0]) => [string, string]} */ pick) => () => {
    for (const [data, name] of files.map(pick)) save(new Blob([data], { type: "application/octet-stream" }), name);
  };
  showDialog(
    "Now mail it",
    el("dl", { class: "pairs" }, el("dt", {}, "To"), el("dd", {}, to), el("dt", {}, "Subject"), el("dd", {}, subject)),
    text,
    el("p", { class: "row" }, button("Copy the message", copyOrSelect, { class: "primary", autofocus: true }), write, copied),
    el(
      "p",
      {},
      "Or ",
      button(files.length > 1 ? "save the files" : "save the file", saveAll(({ text, name }) => [text, name]), { class: "link" }),
      " to attach, or ",
      button("save a ready email", saveAll(({ email, name }) => [email, name.replace(/\.pbem$/, ".eml")]), { class: "link" }),
      " to open in Outlook or Thunderbird.",
    ),
    el("p", { class: "quiet" }, "To see this again, choose More, then Send again. With a mail account, pbem sends it for you."),
  );
  copy().catch(() => {}); // Some browsers copy only within a click, and then the button is there.
}
