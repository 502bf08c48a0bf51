// The map as the editor draws it: the entered data over the picture, each kind as one shape.

import { el } from "../dom.js";
import { distance, label, ring, shape } from "../mapview/shapes.js";
import { MapView } from "../mapview/view.js";

/**
 * @typedef {import("./project.js").Point} Point
 * @typedef {import("./project.js").Project} Project
 * @typedef {import("./project.js").HexMap} HexMap
 * @typedef {import("./project.js").Line} Line
 */

/** Each kind of route runs a little beside the centres, so that none hides another. */
const ASIDE = [0, 10, -10, 20, -20];
const TAG = { width: 54, height: 21, below: 29 };

export class Sheet {
  element = el("div", { class: "canvas" });
  #project;

  /**
   * @param {Project} project
   * @param {import("./project.js").Layout} layout
   * @param {HTMLElement} parent
   */
  constructor(project, layout, parent) {
    this.#project = project;
    this.layout = layout;
    parent.replaceChildren(this.element);
    const tiles = layout.tiles.map(([x, y, width, height]) => {
      return { at: /** @type {Point} */ ([x, y]), width, height, href: project.url(`/tiles/${x}/${y}`, { canvas: layout.key }) };
    });
    this.element.classList.toggle("pictured", tiles.length > 0);
    this.view = new MapView(this.element, { size: layout.size, tiles }, { lifts: "data" });
  }

  /**
   * The hex at a point, even if it is cut out.
   * @param {Point} point
   */
  hexAt(point) {
    const { centres, corners } = this.layout;
    const reach = Math.hypot(...(corners[0] ?? [0, 0]));
    const near = Object.keys(centres).filter((hex) => distance(centres[hex], point) <= reach);
    return near.sort((a, b) => distance(centres[a], point) - distance(centres[b], point)).at(0);
  }

  /**
   * @param {string[]} hexes
   * @param {Record<string, string>} attributes
   */
  outlines(hexes, attributes) {
    const { centres, corners } = this.layout;
    const outline = (/** @type {Point} */ [x, y]) => `M${corners.map(([dx, dy]) => [Math.round(x + dx), Math.round(y + dy)]).join("L")}Z`;
    return shape("path", { d: hexes.map((hex) => outline(centres[hex])).join(""), ...attributes });
  }

  /**
   * @param {HexMap} map
   * @param {import("./project.js").Proposal[]} proposals
   * @param {boolean} showsNumbers
   */
  drawTerrain(map, proposals, showsNumbers) {
    const { centres } = this.layout;
    const proposed = new Map(proposals.filter(([hex]) => map.hexes[hex]?.source !== "entered").map(([hex, terrain]) => [hex, terrain]));
    /** @type {Map<string, {terrain: string[], source: string, hexes: string[]}>} */
    const groups = new Map();
    for (const [hex, spot] of Object.entries(map.hexes)) {
      const [terrain, source] = proposed.has(hex) ? [proposed.get(hex) ?? [], "proposed"] : [spot.terrain, spot.source];
      const key = `${source} ${terrain}`;
      if (!groups.has(key)) groups.set(key, { terrain, source, hexes: [] });
      groups.get(key)?.hexes.push(hex);
    }
    const fills = map.picture ? [] : [...groups.values()].map(({ terrain, hexes }) =>
      this.outlines(hexes, { fill: this.#project.brush(terrain[0]).colour }));
    const commonest = Math.max(...[...groups.values()].map(({ hexes }) => hexes.length));
    const tags = [...groups.values()].flatMap(({ terrain, source, hexes }) => {
      const isUsual = hexes.length === commonest && hexes.length > Object.keys(map.hexes).length / 3;
      return source === "unsaid" ? [] : this.#tags(hexes, terrain, source, isUsual);
    });
    const all = Object.keys(centres);
    const numbers = showsNumbers || !map.picture ? all.map((hex) => label([centres[hex][0], centres[hex][1] - 12], hex, "number")) : [];
    const grid = this.outlines(Object.keys(map.hexes), { class: "grid" });
    const cut = this.outlines(all.filter((hex) => !map.hexes[hex]), { class: "cut" });
    this.view.draw("areas", [...fills, grid, cut]);
    this.view.draw("trails", [...tags, ...numbers, ...this.#places(map)]);
  }

  /** @param {HexMap} map */
  drawLines(map) {
    const { centres } = this.layout;
    const edge = (/** @type {Line} */ { hexes: [a, b] }) =>
      this.cornersOf(a).sort((p, q) => distance(p, centres[b]) - distance(q, centres[b])).slice(0, 2);
    const routes = this.#project.view.brushes.filter(({ layer }) => layer === "routes").map(({ id }) => id);
    const course = (/** @type {Line} */ { kind, hexes }) => {
      const aside = ASIDE[Math.max(0, routes.indexOf(kind)) % ASIDE.length];
      return (hexes.length > 1 ? hexes : [...hexes, ...hexes]).map((hex) => [centres[hex][0] + aside, centres[hex][1] + aside / 4]);
    };
    this.view.draw("reach", [...this.#lines(map.hexsides, edge), ...this.#lines(map.routes, course)]);
  }

  /** @param {Record<string, Point>} anchors */
  drawAnchors(anchors) {
    const size = Math.max(...this.layout.size) / 60;
    const marks = Object.entries(anchors).flatMap(([hex, [x, y]]) => {
      const name = label([x, y + (y < this.layout.size[1] / 2 ? 2 : -2) * size], hex);
      name.style.fontSize = `${size * 1.2}px`;
      return [ring([x, y], size, "spot"), ring([x, y], 3, "spot"), name];
    });
    this.view.draw("marks", marks);
  }

  /**
   * @param {string} hex
   * @returns {Point[]}
   */
  cornersOf(hex) {
    const [x, y] = this.layout.centres[hex];
    return this.layout.corners.map(([dx, dy]) => [x + dx, y + dy]);
  }

  /**
   * A tag has the terrain's name as well as its colour. The usual terrain gets a dot, so that the rest stands out.
   * @param {string[]} hexes
   * @param {string[]} terrain
   * @param {string} source
   * @param {boolean} isUsual
   */
  #tags(hexes, terrain, source, isUsual) {
    const spots = hexes.map((hex) => this.layout.centres[hex]);
    const [width, height] = isUsual ? [12, 12] : [TAG.width, TAG.height];
    return terrain.flatMap((kind, row) => {
      const { name, colour } = this.#project.brush(kind);
      const below = TAG.below - row * TAG.height;
      const d = spots.map(([x, y]) => `M${x - width / 2},${y + below - height / 2}h${width}v${height}h${-width}Z`).join("");
      const text = shortened(name) + ({ proposed: "?", "stand-in": "*" }[source] ?? "");
      const names = isUsual ? [] : spots.map(([x, y]) => shape("text", { x, y: y + below, class: `tag ${isDark(colour) ? "light" : ""}` }, text));
      return [shape("path", { d, fill: colour, class: `tag ${source}` }), ...names];
    });
  }

  /** @param {HexMap} map */
  #places({ hexes }) {
    return Object.entries(hexes).flatMap(([hex, { name, stars, source }]) => {
      const text = [name, stars && `★${stars}`].filter(Boolean).join(" ");
      const [x, y] = this.layout.centres[hex];
      return text ? label([x, y - 32], source === "stand-in" ? `${text}*` : text, "place") : [];
    });
  }

  /**
   * @param {Line[]} lines
   * @param {(line: Line) => number[][]} pointsOf
   */
  #lines(lines, pointsOf) {
    return [...new Set(lines.map(({ kind }) => kind))].flatMap((kind) => [true, false].map((isStandIn) => {
      const same = lines.filter((line) => line.kind === kind && line.is_stand_in === isStandIn);
      return drawnLine(this.#project, kind, same.map((line) => `M${pointsOf(line).join("L")}`).join(""), isStandIn);
    }));
  }
}

/**
 * Each kind has its own dashes as well as its colour.
 * @param {Project} project
 * @param {string} kind
 * @param {string} d
 */
export function drawnLine(project, kind, d, isStandIn = false) {
  const { colour, layer } = project.brush(kind);
  const index = project.view.brushes.filter((brush) => brush.layer === layer).findIndex(({ id }) => id === kind);
  const core = shape("path", { d, stroke: colour, class: `core dashes-${index % 6}` });
  return shape("g", { class: isStandIn ? "line stand-in" : "line" }, shape("path", { d, class: "casing" }), core);
}

/**
 * As `Main Road` is `M.Road`.
 * @param {string} name
 */
function shortened(name) {
  const [first, second] = name.split(" or ")[0].split(" ");
  return (second ? `${first[0]}.${second}` : first).slice(0, 7);
}

/** @param {string} colour */
function isDark(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 299 * red + 587 * green + 114 * blue < 128_000;
}
