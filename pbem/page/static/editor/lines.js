// Drawing and erasing roads, rivers and other lines.

import { button, el } from "../dom.js";
import { brushing, tracing } from "./hands.js";
import { addKind, option, palette } from "./palette.js";

/** @typedef {import("./project.js").Point} Point */

/**
 * @param {import("./map.js").Bench} bench
 * @returns {import("./map.js").Tool}
 */
export function linesTool(bench) {
  const { project } = bench;
  let [kind, erases] = ["", false];
  const brushes = () => project.view.brushes.filter(({ layer }) => layer !== "hexes");
  const chosen = () => (kind = brushes().some(({ id }) => id === kind) ? kind : brushes()[0]?.id);
  const isBetweenHexes = () => project.brush(chosen()).layer === "hexsides";

  function panel() {
    const lines = [...(project.view.map?.routes ?? []), ...(project.view.map?.hexsides ?? [])];
    const links = (/** @type {typeof lines} */ some) => some.reduce((sum, { hexes }) => sum + hexes.length - 1, 0);
    const tally = (/** @type {string} */ id) => links(lines.filter((line) => line.kind === id && !line.is_stand_in));
    const standIns = lines.filter((line) => line.is_stand_in);
    const choose = (/** @type {string} */ id, isErasing = false) => {
      [kind, erases] = [id, isErasing];
      bench.redraw("Lines");
    };
    const stops = isBetweenHexes() ? "corner" : "hex";
    const help = erases
      ? "Click a piece of this kind to erase it, or drag along it."
      : `Drag along the line. Or click the ${stops} at each bend, and the last one again to end it.`;
    const warning = standIns.length > 0 && el(
      "div",
      { class: "advice" },
      el("p", {}, `Stand-in lines, cased in yellow, are in force at ${links(standIns).toLocaleString("en")} hexsides. Drawing over one makes it yours.`),
      button("Remove all stand-in lines", () => project.change("/drop-stand-in-lines"), { class: Boolean(project.view.map?.picture) && "primary" }),
    );
    return [
      palette(project, brushes(), chosen(), choose, tally),
      el(
        "div",
        { class: "row spread" },
        option("erases", "Erase", erases, (checked) => choose(kind, checked)),
        addKind(project, [["routes", "from hex to hex, as a road"], ["hexsides", "between hexes, as a river"]]),
      ),
      el("p", { class: "quiet" }, `${help} Shift and drag moves the map.`),
      warning,
    ];
  }

  /** @param {import("./sheet.js").Sheet} sheet */
  function hands(sheet) {
    const send = (/** @type {Point[]} */ pixels) => project.change(erases ? "/erase" : "/draw", { kind, pixels });
    return erases ? brushing(sheet, send) : tracing(sheet, send, isBetweenHexes());
  }

  return { panel, hands };
}
