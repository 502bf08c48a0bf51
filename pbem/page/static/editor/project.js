// A project of the editor: what pbem last said of it, and the changes that are on their way there.

import { get, post, url } from "../api.js";
import { clearError, showNotice } from "../dom.js";

/**
 * @typedef {import("../mapview/shapes.js").Point} Point
 * @typedef {{terrain: string[], source: "entered" | "stand-in" | "unsaid", name?: string, stars?: number,
 *   extra?: Record<string, string>}} Spot
 * @typedef {{kind: string, hexes: string[], is_stand_in: boolean}} Line
 * @typedef {{hexes: Record<string, Spot>, routes: Line[], hexsides: Line[], size: Point, is_pointy: boolean,
 *   picture: string}} HexMap
 * @typedef {{id: string, name: string, colour: string, layer: "hexes" | "routes" | "hexsides"}} Brush
 * @typedef {{key: string, size: Point, tiles: number[][], centres: Record<string, Point>, corners: Point[]}} Layout
 * @typedef {[hex: string, terrain: string[], doubt: number]} Proposal
 */

/**
 * @typedef {object} View
 * @property {string} name
 * @property {string} title
 * @property {string} folder
 * @property {boolean} is_values
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {number} faults
 * @property {string} canvas
 * @property {{file: string, anchors: Record<string, Point>} | null} aligning
 * @property {HexMap | null} map
 * @property {Brush[]} brushes
 * @property {string[]} sides
 */

const READING_SECONDS = 14;

export class Project {
  /** Called after each change. @type {() => unknown} */
  onchange = () => {};
  /** How many changes are not yet saved. */
  unsaved = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.path = `/projects/${encodeURIComponent(view.name)}`;
  }

  /**
   * Once every change that is on its way has been made.
   * @param {string} path
   * @param {Record<string, string>} [query]
   */
  async get(path, query) {
    await this.#queue;
    return get(this.path + path, query);
  }

  /**
   * @param {string} path
   * @param {Record<string, string>} [query]
   */
  url(path, query) {
    return url(this.path + path, query);
  }

  /**
   * Changes are made in the order in which they were asked for.
   * @param {string} path
   * @param {unknown} [body]
   */
  async change(path, body) {
    this.unsaved += 1;
    const answer = this.#inTurn(() => post(this.path + path, body).finally(() => (this.unsaved -= 1)));
    const { view, notice } = await answer;
    clearError();
    if (notice) showNotice(notice, READING_SECONDS);
    this.view = view;
    await this.onchange();
  }

  /** Learn what a spreadsheet or another tab has changed. */
  async refresh() {
    const view = await this.#inTurn(() => get(this.path));
    if (JSON.stringify(view) === JSON.stringify(this.view)) return;
    this.view = view;
    await this.onchange();
  }

  /** @param {string} id */
  brush(id) {
    return this.view.brushes.find((brush) => brush.id === id) ?? { id, name: id, colour: "#888888", layer: "hexes" };
  }

  /** @param {string[]} terrain */
  named(terrain) {
    return terrain.map((id) => this.brush(id).name).join(" + ");
  }

  /** @param {() => Promise<any>} work */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}
