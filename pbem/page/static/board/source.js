// The calls of one board, be it a match's or practice.

import { get, post, url } from "../api.js";

/**
 * @typedef {import("./records.js").Token} Token
 * @typedef {{view: import("./records.js").View, events: import("./records.js").Happening[], version: string}} State
 */

export class Source {
  /** @type {Map<string, import("../mapview/shapes.js").Picture>} */
  sprites = new Map();
  /** Of the match, as last shown. */
  version = "";

  /** @param {string} path Such as `/practice/karelia44`. */
  constructor(path) {
    this.path = `${path}/board`;
  }

  /** @returns {Promise<import("./records.js").Setting>} */
  setting() {
    return get(`${this.path}/setting`);
  }

  async look() {
    return this.#take(await get(this.path));
  }

  /**
   * @param {"order" | "undo" | "roll"} deed
   * @param {string} [order]
   */
  async change(deed, order) {
    return this.#take(await post(`${this.path}/${deed}`, { order }, { seen: this.version }));
  }

  /**
   * @param {string[]} units
   * @param {string} [place]
   * @param {string[]} [enemies]
   * @param {string[]} [via]
   * @returns {Promise<import("./records.js").Offers>}
   */
  offers(units, place, enemies, via) {
    return post(`${this.path}/offers`, { units, place, enemies, via });
  }

  /** @returns {Promise<import("./records.js").Area[]>} */
  areas() {
    return get(`${this.path}/areas`);
  }

  /**
   * @param {string} place
   * @returns {Promise<import("./records.js").Feature[]>}
   */
  features(place) {
    return get(`${this.path}/features`, { place });
  }

  catalogue() {
    return get(`${this.path}/army`);
  }

  /**
   * @param {string[]} lines Of an army list.
   * @param {object} [added]
   */
  price(lines, added) {
    return post(`${this.path}/army`, { lines, added });
  }

  /** @param {number} chapter */
  async recording(chapter) {
    /** @type {import("./records.js").Recording} */
    const recording = await get(`${this.path}/replay/${chapter}`);
    await this.#fetchSprites(recording.frames.flatMap((frame) => frame.changed));
    return recording;
  }

  /**
   * @param {string} key The layout's.
   * @param {string} name
   */
  tile(key, name) {
    return url(`${this.path}/map/${name}`, { key });
  }

  /** @param {string[]} names Of tiles that are about to be shown. */
  paint(names) {
    return post(`${this.path}/map`, { names });
  }

  /** @param {string} name Of a sprite that some token has had. */
  picture(name) {
    return this.sprites.get(name) ?? { href: "", width: 0, height: 0 };
  }

  /** @param {State} state */
  async #take(state) {
    this.version = state.version;
    await this.#fetchSprites(state.view.tokens);
    return state;
  }

  /** @param {Token[]} tokens */
  async #fetchSprites(tokens) {
    const names = [...new Set(tokens.flatMap((token) => [token.sprite, ...token.tags]))].filter((name) => !this.sprites.has(name));
    const sprites = names.length ? await post(`${this.path}/sprites`, { names }) : {};
    for (const [name, sprite] of Object.entries(sprites)) this.sprites.set(name, sprite);
  }
}
