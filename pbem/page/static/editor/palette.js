// Choosing the kind of terrain or line to draw.

import { button, el } from "../dom.js";
import { field, formDialog, input, select } from "../forms.js";
import { shape } from "../mapview/shapes.js";
import { drawnLine } from "./sheet.js";

/**
 * @typedef {import("./project.js").Project} Project
 * @typedef {import("./project.js").Brush} Brush
 */

/**
 * @param {Project} project
 * @param {Brush[]} brushes
 * @param {string} chosen
 * @param {(id: string) => void} choose
 * @param {(id: string) => number} tally How much of the kind the owner has entered.
 */
export function palette(project, brushes, chosen, choose, tally) {
  const choices = brushes.map(({ id, name, colour, layer }) => {
    const look = layer === "hexes" ? shape("rect", { width: 60, height: 30, fill: colour }) : drawnLine(project, id, "M0,15H60");
    const radio = el("input", { type: "radio", name: "brush", id: `brush-${id}`, checked: id === chosen, onchange: () => choose(id) });
    const swatch = shape("svg", { viewBox: "0 0 60 30", "aria-hidden": "true" }, look);
    return el("label", {}, radio, swatch, el("span", {}, name), el("small", { "aria-hidden": "true" }, tally(id).toLocaleString("en")));
  });
  return el("div", { class: "palette", role: "radiogroup", "aria-label": "Kind" }, choices);
}

/**
 * @param {Project} project
 * @param {[Brush["layer"], string][]} layers
 */
export function addKind(project, layers) {
  const where = layers.length > 1 ? field("It runs", select("layer", layers)) : input("layer", { type: "hidden", value: layers[0][0] });
  const help = "If the rules are checked, give it a row in the terrain chart too.";
  const ask = () => formDialog("Add a kind", "Add", (kind) => project.change("/kinds", kind), field("Its name", input("name", { required: true }), help), where);
  return button("Add a kind", ask, { class: "link" });
}

/**
 * @param {string} id
 * @param {string} text
 * @param {boolean} checked
 * @param {(checked: boolean) => void} set
 */
export function option(id, text, checked, set) {
  return el("label", { class: "option" }, el("input", { type: "checkbox", id, checked, onchange: (event) => set(event.target.checked) }), text);
}
