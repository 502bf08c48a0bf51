// What is at hand beside the map: charts, the units that are off it, standing orders and the keys.

import { button, el, fill, showDialog } from "../dom.js";
import { ruleList } from "../rules.js";
import { capitalised, grouped, prose, tray } from "./widgets.js";

/** @typedef {import("./screen.js").Screen} Screen */

const CONTROLS = [
  ["Click a stack", "Pick it. Click it again to fan it out, and pick one counter. Shift adds to what is picked."],
  ["Click a lit hex, or drag there", "Move. Any other hex tells you why not."],
  ["Shift-click empty places", "Choose the path yourself, a place at a time. Then click a target, to attack by that way."],
  ["Click a target", "See the odds. Click your own stacks to put them in or out of the attack."],
  ["Click the same place again", "Give the order that is shown first."],
  ["Drag the map, turn the wheel", "Pan and zoom. So do Shift with the arrow keys, and + and −."],
  ["Arrow keys, Enter", "Move the cursor on the map, and click there."],
  ["N", "Pick the next unit that can act."],
  ["P", "Go from the map to the panel, or back."],
  ["E", "End the phase."],
  ["Escape, right click", "Put down what is picked, or leave a replay."],
  ["U", "Undo."],
  ["L", "Lift the counters."],
  [", and .", "Step through a replay."],
];

/** @param {Screen} board */
export function showCharts({ setting: { charts } }) {
  const sheet = el("div");
  const tabs = charts.map((chart, index) => button(chart.title, () => show(index)));
  const show = (/** @type {number} */ shown) => {
    tabs.forEach((tab, index) => (tab.ariaPressed = String(index === shown)));
    fill(sheet, charts[shown] ? chartOf(charts[shown]) : "This game has no charts.");
  };
  show(0);
  showDialog("Charts", el("div", { class: "chips" }, tabs), sheet).classList.add("charts");
}

/** @param {import("./records.js").Chart} chart */
function chartOf({ corner, columns, rows, notes }) {
  const isStandIn = (/** @type {{text: string, provenance?: string}} */ { text, provenance }) => provenance === "stand-in" && text !== "";
  const body = Object.entries(rows).map(([name, cells]) =>
    el("tr", {}, el("th", {}, name), cells.map((cell) => el("td", {}, isStandIn(cell) ? el("i", {}, `${cell.text}*`) : cell.text))));
  return [
    Object.values(rows).flat().some(isStandIn) && el("p", { class: "quiet" }, el("i", {}, "* Stand-in: our own value, not a published one.")),
    el("table", {}, el("tr", {}, [corner, ...columns].map((text) => el("th", {}, text))), body),
    notes && el("p", { class: "quiet" }, notes),
  ];
}

/** @param {Screen} board */
export function showRules({ setting }) {
  showDialog("Rules", ruleList(setting.rules)).classList.add("charts");
}

/** @param {Screen} board */
export async function showBoxes(board) {
  const { setting, view, source, play } = board;
  const boxed = view.tokens.filter((token) => token.unit && Object.hasOwn(setting.boxes, token.place));
  await source.fetchSprites(boxed);
  const choose = async (/** @type {string} */ unit) => {
    dialog.close();
    await board.inTurn(() => board.isPlaying || board.showPlay());
    play.choose([unit]);
  };
  const boxes = grouped(boxed, (token) => token.place).map(([box, tokens]) =>
    el("section", {}, el("h3", {}, `${setting.boxes[box]} (${tokens.length})`), tray(source, tokens, [], choose)));
  const dialog = showDialog("Off the map", boxes.length ? el("div", {}, boxes) : el("p", {}, "No unit is off the map."));
  dialog.classList.add("boxes");
}

/** @param {Screen} board */
export function showStandingOrders({ view, play }) {
  const isFree = view.waiting === "orders";
  const rows = view.standing.map(({ name, help, value, orders }) => {
    const values = Object.keys(orders).map((it) => el("option", { selected: it === value }, it));
    const choice = el("select", { disabled: !isFree, onchange: ({ target }) => play.give({ order: orders[target.value] }) }, values);
    return el("label", {}, el("b", {}, capitalised(name)), choice, el("span", { class: "quiet" }, prose(help)));
  });
  const about = "These settle a kind of decision in advance, to save emails. With “ask”, you decide each time.";
  const when = !isFree && " They can be changed when you have orders to give.";
  showDialog("Standing orders", el("p", {}, about, when), rows).classList.add("standing");
}

export function showControls() {
  showDialog("Mouse and keys", el("dl", { class: "facts" }, CONTROLS.flatMap(([how, what]) => [el("dt", {}, how), el("dd", {}, what)])));
}
