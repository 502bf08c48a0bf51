// Putting a board on the page: a match's, or one for practice.

import { matchPath, post } from "../api.js";
import { button, el, fill } from "../dom.js";
import { Source } from "./source.js";

/** @typedef {import("./screen.js").Screen} Screen */

/** It begins the name of the practice game of a project in the editor. */
const OWN = "own-";

/** @type {Promise<unknown> | undefined} */
let styled;

/** Load the board's style sheet, once. */
export function loadStyle() {
  return (styled ??= new Promise((onload) => document.head.append(el("link", { rel: "stylesheet", href: "board/board.css", onload }))));
}

/**
 * Show a match's board.
 * @param {Element} element It must be positioned, and is filled.
 * @param {import("../api.js").Match} match
 * @param {() => unknown} onChange Called after each order, undo or roll.
 */
export async function mountBoard(element, match, onChange) {
  const source = new Source(matchPath(match));
  /** @type {Promise<Screen>} */
  let screen;
  const showMatch = () => {
    const tools = [button("Try ideas", tryIdeas, { title: "Play on a copy of this position, with dice that do not count" })];
    return (screen = open(element, source, { tools, onChange, reopen: showMatch, sequels: ({ game }) => [game && link("Play again", `#/invite-to/${game}`, "primary")] }));
  };
  const tryIdeas = async () => {
    const { name } = await post(`${matchPath(match)}/copy`);
    const banner = el("p", { class: "banner" }, "This is a copy. Nothing here counts.", button("Back to the match", showMatch));
    await mountPractice(element, name, banner);
  };
  const update = async (/** @type {import("../api.js").Match} */ { version }) => {
    const shown = await screen;
    const isCurrent = () => version === source.version && shown.view.waiting !== "roll"; // A receipt changes no version.
    return shown.inTurn(() => isCurrent() || shown.catchUp());
  };
  await showMatch();
  return { update };
}

/**
 * @param {Element} element It must be positioned, and is filled.
 * @param {string} name
 * @param {HTMLElement} [banner]
 * @returns {Promise<Screen>}
 */
export function mountPractice(element, name, banner) {
  const reopen = () => mountPractice(element, name, banner);
  const path = `/practice/${encodeURIComponent(name)}`;
  const again = () => post(`${path}/again`).then(reopen);
  const invitation = name.startsWith(OWN) ? `#/invite/${encodeURIComponent(name.slice(OWN.length))}` : `#/invite-to/${name}`;
  const sequels = () => (banner ? [] : [button("Play again", again, { class: "primary" }), link("Invite an opponent to this game", invitation)]);
  return open(element, new Source(path), { tools: [], banner, onChange: () => {}, reopen, sequels });
}

/**
 * @param {string} label
 * @param {string} href
 */
function link(label, href, look = "") {
  return el("a", { class: `button ${look}`, href }, label);
}

/**
 * @param {Element} element
 * @param {Source} source
 * @param {import("./screen.js").Host} host
 */
async function open(element, source, host) {
  fill(element, el("p", { class: "laying-out", role: "status" }, "Laying out the game…"));
  // pbem sets the game up while the browser reads the board's modules. The map is measured, and so needs its style.
  const [setting, state, { Screen }] = await Promise.all([source.setting(), source.look(), import("./screen.js"), loadStyle()]);
  return Screen.open(element, source, setting, state, host);
}
