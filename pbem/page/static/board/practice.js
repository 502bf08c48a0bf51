// Choosing a game to play against the built-in player.

import { get, post } from "../api.js";
import { button, el, errorBox, fill } from "../dom.js";
import { brand, go, sheet } from "../frame.js";
import { loadStyle, mountPractice } from "./board.js";
import { prose } from "./widgets.js";

/** @typedef {{id: string, title: string, scenarios: string[][], sides: Record<string, string>, is_begun: boolean}} Game */

/**
 * The choice of games, or with a name that game's board.
 * @param {string} name
 * @returns {Promise<import("../frame.js").Screen>}
 */
export async function practiceScreen(name) {
  if (name) {
    const [heading, main] = [el("h1", {}, "Practice"), el("main")];
    const about = el("div", { class: "heading" }, heading, el("small", {}, "Practice against the computer, with dice that do not count"));
    const bar = el("header", { class: "bar" }, brand(), about, el("nav", {}, el("a", { href: "#/practice" }, "Another game")));
    const shown = () => mountPractice(main, name).then(({ setting }) => fill(heading, setting.title), (error) => fill(main, errorBox(error)));
    return { title: "Practice", parts: [bar, main], shown };
  }
  const [games] = await Promise.all([get("/practice"), loadStyle()]);
  const about = "Play the computer at once. You need no opponent, email or identity, and the dice do not count.";
  return sheet("Practice", el("p", { class: "lead" }, about), el("div", { class: "practice" }, games.map(card)));
}

/**
 * @param {Game} game
 * @param {number} index The first is the one to learn with.
 */
function card({ id, title, scenarios, sides, is_begun }, index) {
  const about = el("p", { class: "quiet" });
  const describe = () => fill(about, prose(scenarios[scenario.selectedIndex][2]));
  const options = scenarios.map(([value, name]) => el("option", { value }, name));
  /** @type {HTMLSelectElement} */
  const scenario = el("select", { "aria-label": `Scenario of ${title}`, onchange: describe }, options);
  const start = async (/** @type {string} */ side) => {
    const { name } = await post("/practice", { game: id, scenario: scenario.value, side });
    await go(`#/practice/${name}`);
  };
  const starts = Object.entries(sides).map(([side, name]) =>
    button(`${is_begun ? "New as" : "Play"} ${name}`, () => start(side), { class: !is_begun && "primary" }));
  describe();
  const resume = is_begun && el("a", { class: "button primary", href: `#/practice/${id}` }, "Go on");
  const advice = !index && el("span", { class: "badge mine" }, "Start here");
  return el("section", { class: "card", "aria-label": title }, el("h2", {}, title, " ", advice), scenario, about, el("div", { class: "row" }, resume, starts));
}
