// Both players' time, a warning before it runs out, and reminding the opponent.

import { get, matchPath, post } from "./api.js";
import { button, el, showDialog, showNotice } from "./dom.js";
import { known } from "./frame.js";

/** @typedef {import("./api.js").Match} Match */

/** @param {Match} match */
export function timeWarning({ time }) {
  return time?.warning && el("strong", { class: "warning" }, time.warning);
}

/**
 * @param {Match} match
 * @param {() => unknown} offerPause
 */
export function showTime(match, offerPause) {
  const rows = (match.time?.rows ?? []).flatMap(([heading, text]) => [el("dt", {}, heading), el("dd", {}, text)]);
  const instead = (/** @type {() => unknown} */ work) => () => {
    dialog.close();
    return work();
  };
  const remind = match.to_move === "opponent" && button(`Remind ${match.opponent.name}`, instead(() => offerReminder(match)));
  const actions = !match.over && el("p", { class: "row" }, button("Propose a pause", instead(offerPause)), remind);
  /** @type {HTMLDialogElement} */
  const dialog = showDialog("Time used", el("p", {}, timeWarning(match)), el("dl", { class: "pairs times" }, rows), actions);
}

/** @param {Match} match */
export async function offerReminder(match) {
  const path = `${matchPath(match)}/reminder`;
  /** @type {{to: string, subject: string, body: string}} */
  const { to, subject, body } = await get(path);
  const text = el("textarea", { readonly: true, rows: 8, class: "prose", "aria-label": "The message" }, body);
  const copied = el("span", { role: "status", class: "verified" });
  const copy = async () => {
    text.select();
    copied.textContent = await navigator.clipboard.writeText(body).then(
      () => "✓ Copied. Paste it into an email.",
      () => "It is selected: copy it with the keyboard.",
    );
  };
  const send = async () => {
    await post(path);
    dialog.close();
    showNotice(`✓ Mailed to ${to}.`, 6);
  };
  /** @type {HTMLDialogElement} */
  const dialog = showDialog(
    `Remind ${match.opponent.name}`,
    el("dl", { class: "pairs" }, el("dt", {}, "To"), el("dd", {}, to), el("dt", {}, "Subject"), el("dd", {}, subject)),
    text,
    el("p", { class: "row" }, known.mail && button("Send it", send, { class: "primary" }), button("Copy the message", copy, { class: !known.mail && "primary" }), copied),
  );
}
