// Which screen the address asks for.

import { get, matchPath } from "./api.js";
import { el, fill, showError } from "./dom.js";

const screen = /** @type {HTMLElement} */ (document.getElementById("screen"));

async function show() {
  const [, name] = /^#\/match\/(.+)/.exec(location.hash) ?? [];
  const main = el("main");
  fill(screen, el("header", { class: "bar" }, el("a", { class: "brand", href: "#/" }, "pbem")), main);
  if (name) {
    const match = await get(matchPath({ name: decodeURIComponent(name) }));
    const board = "./board/board.js";
    await (await import(board)).mountBoard(main, match, () => {});
  } else {
    /** @type {{matches: import("./api.js").Match[]}} */
    const { matches } = await get("/matches");
    fill(main, matches.map((match) => el("p", {}, el("a", { href: `#/match/${match.name}` }, match.title))));
  }
}

addEventListener("hashchange", () => show().catch(showError));
show().catch(showError);
