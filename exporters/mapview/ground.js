// The picture of the board, in tiles. None is asked for until it comes into view.

import { image, shape } from "./shapes.js";

/**
 * @typedef {import("./shapes.js").Point} Point
 * @typedef {import("./shapes.js").Picture & {at: Point}} Tile
 */

export class Tiles {
  element = shape("g", { class: "ground" });
  /** It settles once all that is in view has been asked for. */
  laid = Promise.resolve();
  #unseen;
  #prepare;

  /**
   * @param {Tile[]} tiles
   * @param {(tiles: Tile[]) => Promise<unknown>} [prepare] Awaited before tiles are shown, so that they can be drawn together.
   */
  constructor(tiles, prepare = async () => {}) {
    this.#unseen = tiles;
    this.#prepare = prepare;
  }

  /** @param {() => Point[]} corners Of what is in view. */
  follow(corners) {
    if (!this.element.ariaBusy && this.#unseen.length) this.laid = this.#lay(corners);
  }

  /** @param {() => Point[]} corners */
  async #lay(corners) {
    this.element.ariaBusy = "true";
    await Promise.resolve(); // A camera often zooms and then pans, and only the end of that is seen.
    for (let seen = this.#within(corners()); seen.length; seen = this.#within(corners())) {
      this.#unseen = this.#unseen.filter((tile) => !seen.includes(tile));
      await this.#prepare(seen).catch(() => {}); // Each can still be asked for by itself.
      this.element.append(...seen.map((tile) => image(tile, [tile.at[0] + tile.width / 2, tile.at[1] + tile.height / 2])));
    }
    this.element.ariaBusy = null;
  }

  /** @param {Point[]} corners */
  #within([[left, top], [right, bottom]]) {
    return this.#unseen.filter(({ at: [x, y], width, height }) => x <= right && y <= bottom && x + width >= left && y + height >= top);
  }
}
