// Sealing a bid for sides, on the board or at the desk.

import { button, el } from "./dom.js";

/**
 * A game lists only its usual bid, and says in a note which others it takes.
 * @param {{order: string, note: string}} usual
 * @param {(order: string) => unknown} give
 * @param {Record<string, string>} [sideNames] By their ids, to name the side on the button.
 */
export function bidForm({ order, note }, give, sideNames = {}) {
  const [verb, usualPoints, ...side] = order.split(" ");
  const points = el("input", { type: "number", value: usualPoints, "aria-label": "Your bid" });
  const wanted = sideNames[side.at(-1) ?? ""];
  const seal = button(wanted ? `Seal this bid for ${wanted}` : "Seal this bid", () => give([verb, points.value, ...side].join(" ")), { class: "primary", "data-verb": verb });
  const label = `Bid this, ${note}.`;
  return el("div", { role: "group", "aria-label": label }, el("p", { class: "quiet" }, label), el("div", { class: "row bid" }, points, seal));
}
