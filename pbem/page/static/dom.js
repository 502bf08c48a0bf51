// Building elements, in which text is always text, and showing an error with its buttons.

import { Refusal } from "./api.js";

/**
 * @typedef {import("./api.js").Clause} Clause
 * @typedef {import("./api.js").Fault} Fault
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 * @typedef {Record<string, (subject: string) => unknown>} Actions By the names of `pbem.next_steps.Action`.
 */

const MOST_PASSING = 2;

/**
 * An element. A function is a listener, as in `{onclick: f}`; an attribute or child that is false is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replace an element's children.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().flatMap((child) => child || []));
}

/**
 * A button that cannot be pressed again until its work is done, and that shows any error.
 * @param {Child | Child[]} label
 * @param {() => unknown} work
 * @param {Attributes} [attributes] Its classes are `primary`, `danger` and `link`.
 */
export function button(label, work, attributes = {}) {
  const element = el("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", () => whileBusy(element, work).catch(showError));
  return element;
}

/**
 * @param {HTMLElement} element It stays enabled, so that the keyboard's focus is not lost.
 * @param {() => unknown} work
 */
export async function whileBusy(element, work) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await work();
  } finally {
    element.ariaBusy = null;
  }
}

/** @type {Actions[]} */
const offers = [];

/**
 * Say what this screen can do, so that a next step which names one of these gets a button.
 * @param {Actions} actions
 * @returns {() => void} Withdraws them.
 */
export function offerActions(actions) {
  offers.push(actions);
  return () => void offers.splice(offers.indexOf(actions), 1);
}

/**
 * A sentence in which each clause that can be done here is a button.
 * @param {Clause[]} clauses
 * @param {() => void} [onChosen]
 */
export function nextStep(clauses, onChosen = () => {}) {
  const parts = clauses.flatMap(({ words, action, subject }, index) => {
    const text = index ? words : words.charAt(0).toUpperCase() + words.slice(1);
    const act = action && offers.findLast((actions) => action in actions)?.[action];
    const choose = () => {
      onChosen();
      return act && act(subject);
    };
    return [act ? button(text, choose, { class: "link" }) : text, " "];
  });
  return el("span", { class: "next" }, parts);
}

/**
 * @param {unknown} error A `Refusal`, or anything else that was thrown.
 * @param {() => void} [onChosen]
 */
export function errorBox(error, onChosen) {
  const isRefusal = error instanceof Refusal;
  if (!isRefusal) console.error(error);
  const message = isRefusal ? error.message : `The page has met a fault of its own (${error}). Reload it.`;
  const next = isRefusal && error.next.length > 0 && el("p", {}, nextStep(error.next, onChosen));
  return el("div", { class: "error", role: "alert" }, el("p", {}, el("strong", {}, message)), next);
}

/**
 * Show an error until it is dismissed or another takes its place.
 * @param {unknown} error
 */
export function showError(error) {
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  clearError();
  const notice = showNotice(errorBox(error, () => notice.remove()));
  notice.id = "last-error";
  dialog?.append(notice); // All that is behind a dialog is out of reach.
  if (dialog) notice.scrollIntoView({ block: "nearest" });
}

/** News of a refused file is not such an error, and stays. */
export function clearError() {
  document.getElementById("last-error")?.remove();
}

/**
 * Show something in the corner of the window.
 * @param {Child} content
 * @param {number} [seconds] With none, it stays until it is dismissed.
 */
export function showNotice(content, seconds) {
  const dismiss = button("×", () => notice.remove(), { class: "close", "aria-label": "Dismiss" });
  const notice = el("div", { class: "notice" }, content, dismiss);
  document.getElementById("notices")?.append(notice);
  if (seconds) {
    notice.classList.add("passing");
    setTimeout(() => notice.remove(), seconds * 1000);
    for (const older of [...document.querySelectorAll(".notice.passing")].slice(0, -MOST_PASSING)) older.remove();
  }
  return notice;
}

/**
 * Open a dialog, which Escape closes.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function showDialog(title, ...children) {
  const close = button("×", () => dialog.close(), { class: "close", "aria-label": "Close" });
  const dialog = el("dialog", { "aria-label": title }, el("h2", {}, title), ...children, close);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
