// A hex's name and worth, and which hexes the map has.

import { button, el } from "../dom.js";
import { field, form, formDialog, input, select } from "../forms.js";
import { brushing, pointing } from "./hands.js";

/**
 * @typedef {import("./map.js").Bench} Bench
 * @typedef {import("./map.js").Tool} Tool
 * @typedef {import("../forms.js").Values} Values
 */

const EXTRA = "extra:";
const EDGES = { top: "Rows at the top", bottom: "Rows at the bottom", left: "Columns at left", right: "Columns at right" };

/**
 * @param {Bench} bench
 * @returns {Tool}
 */
export function placesTool(bench) {
  const { project } = bench;
  const hexes = () => project.view.map?.hexes ?? {};

  /** @param {string | undefined} hex */
  function ask(hex) {
    const spot = hex && hexes()[hex];
    if (!spot) return;
    const columns = [...new Set(Object.values(hexes()).flatMap(({ extra }) => Object.keys(extra ?? {})))];
    const proposed = spot.source === "entered" ? undefined : bench.proposals.find(([it]) => it === hex)?.[1];
    const single = project.view.brushes.filter(({ layer }) => layer === "hexes").map(({ id }) => [id]);
    const kinds = new Map([proposed ?? spot.terrain, ...single].map((terrain) => [terrain.join(" "), project.named(terrain)]));
    const save = (/** @type {Values} */ typed) => {
      const extra = Object.fromEntries(columns.map((column) => [column, typed[EXTRA + column]]));
      return project.change("/describe", { hex, terrain: typed.terrain.split(" "), name: typed.name, stars: Number(typed.stars), extra });
    };
    formDialog(
      `Hex ${hex}`,
      "Save",
      save,
      spot.source === "stand-in" && el("p", { class: "advice" }, "This hex is a stand-in. Saving makes all of it yours."),
      field("Name", input("name", { value: spot.name ?? "" })),
      field("Stars", input("stars", { type: "number", min: 0, max: 999, value: spot.stars ?? 0 }), "Its worth in victory points."),
      field("Terrain", select("terrain", [...kinds])),
      columns.map((column) => field(column, input(EXTRA + column, { value: spot.extra?.[column] ?? "" }))),
    );
  }

  function panel() {
    const listed = Object.entries(hexes()).filter(([, { name, stars }]) => name || stars);
    const items = listed.map(([hex, { name, stars, source }]) => {
      const visit = () => {
        bench.sheet?.view.goTo(bench.sheet.layout.centres[hex]);
        ask(hex);
      };
      const text = [hex, name, stars && `★${stars}`, source === "stand-in" && "(stand-in)"].filter(Boolean).join(" ");
      return el("li", {}, button(text, visit, { class: "link", id: `place-${hex}` }));
    });
    return [el("p", { class: "quiet" }, "Click a hex to give it a name or stars."), el("ul", { class: "plain" }, items)];
  }

  return { panel, hands: (sheet) => pointing(sheet, (point) => ask(sheet.hexAt(point))) };
}

/**
 * @param {Bench} bench
 * @returns {Tool}
 */
export function sizeTool({ project }) {
  const grow = (/** @type {Values} */ typed) =>
    project.change("/grow", Object.fromEntries(Object.entries(typed).map(([edge, more]) => [edge, Number(more)])));

  function panel() {
    const { map } = project.view;
    const edges = Object.entries(EDGES).map(([edge, text]) => field(text, input(edge, { type: "number", value: 0, min: -299, max: 299 })));
    return [
      el("h3", {}, `${map?.size[0]} columns by ${map?.size[1]} rows`),
      el("p", { class: "quiet" }, "Add so many at each edge, or with a minus sign take them away. Every hex keeps its number."),
      form(el("button", {}, "Change the size"), grow, el("div", { class: "pair" }, edges)),
      el("h3", {}, "Cut hexes out"),
      el("p", { class: "quiet" }, "Click or drag over hexes that are not on the map, as where a chart is printed. Do so again to put them back."),
      el("h3", {}, "Numbering"),
      el("p", { class: "quiet" }, `Is every other ${map?.is_pointy ? "row" : "column"} numbered one hex out?`),
      button("Shift them the other way", () => project.change("/shift")),
    ];
  }

  return { panel, hands: (sheet) => brushing(sheet, (pixels) => project.change("/cut", { pixels })), showsNumbers: true };
}
