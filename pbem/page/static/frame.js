// The window around every screen: its bar, and the ways from one screen to another.

import { el } from "./dom.js";

/**
 * @typedef {import("./dom.js").Child} Child
 * @typedef {{email: string, name: string, fingerprint: string, verified: boolean}} Contact
 * @typedef {{name: string, email: string, fingerprint: string, has_passphrase: boolean, folder: string,
 *   opponents: Contact[]}} Me
 * @typedef {{address: string, state: string, error: import("./api.js").Fault | null}} Watch
 */

/**
 * @typedef {object} Screen
 * @property {string} title
 * @property {HTMLElement[]} parts The window's children.
 * @property {() => unknown} [shown] Called once they are in the window.
 * @property {() => unknown} [refresh] Called when a match has changed, or news has come.
 * @property {(files: File[]) => unknown} [takeLog] For a dropped VASSAL log.
 * @property {(file: File) => unknown} [takePicture] For a dropped or pasted one.
 * @property {() => void} [close]
 */

/** What every screen may need to know. */
export const known = {
  /** @type {Me | null} */
  me: null,
  /** @type {Watch | null} */
  mail: null,
};

const WATCH_STATES = { connecting: "connecting", watching: "on", retrying: "no connection", stopped: "stopped" };
const mailLink = el("a", { href: "#/mail" }, "Mail");

/** @param {Watch | null} watch */
export function showWatch(watch) {
  known.mail = watch;
  const state = watch ? WATCH_STATES[/** @type {keyof typeof WATCH_STATES} */ (watch.state)] : "by hand";
  mailLink.textContent = `Mail: ${state}`;
  mailLink.classList.toggle("trouble", Boolean(watch?.error));
}

/**
 * Show a screen, or the present one afresh.
 * @param {string} [address] Such as `#/mail`.
 * @returns {Promise<void>} Once it is shown.
 */
export function go(address = location.hash) {
  if (address !== location.hash) history.pushState(null, "", address);
  return new Promise((shown) => dispatchEvent(new CustomEvent("go", { detail: shown })));
}

/** @param {string} name */
export function matchAddress(name) {
  return `#/match/${encodeURIComponent(name)}`;
}

export function brand() {
  return el("a", { class: "brand", href: "#/", title: "Your matches" }, el("img", { src: "icon.svg", alt: "", width: 26 }), "pbem");
}

/**
 * A screen that is read from top to bottom.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 * @returns {Screen}
 */
export function sheet(title, ...children) {
  const link = (/** @type {string} */ screen, /** @type {string} */ text) => el("a", { href: `#/${screen}` }, text);
  const games = link("games", "Games");
  const links = known.me ? [link("", "Matches"), games, link("standings", "Standings"), link("identity", "Keys"), mailLink] : [games];
  for (const it of links) it.ariaCurrent = it.hash === (location.hash || "#/") ? "page" : null;
  const bar = el("header", { class: "bar" }, brand(), el("nav", {}, links));
  const heading = el("h1", { tabindex: -1 }, title);
  const main = el("main", {}, el("div", { class: "sheet" }, heading, ...children));
  const first = () => /** @type {HTMLElement | null} */ (main.querySelector("[autofocus]")) ?? heading;
  return { title, parts: [bar, main], shown: () => first().focus() };
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function card(title, ...children) {
  return el("section", { class: "card", "aria-label": title }, el("h2", {}, title), ...children);
}

/** @param {string} digits */
export function fingerprint(digits) {
  return el("code", { class: "fingerprint" }, digits);
}
