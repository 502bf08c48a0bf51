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
  /** @type {Promise<import("./records.js").Setting> | undefined} */
  #setting;

  /** @param {string} path Such as `/practice/karelia44`. */
  constructor(path) {
    this.path = `${path}/board`;
  }

  setting() {
    return (this.#setting ??= get(`${this.path}/setting`));
  }

  async look() {
    return this.#take(await get(this.path));
  }

  /**
   * @param {"order" | "undo" | "roll"} deed
   * @param {{order: string, remark?: string}} [given]
   */
  async change(deed, given) {
    return this.#take(await post(`${this.path}/${deed}`, given, { seen: this.version }));
  }

  /**
   * @param {string[]} units
   * @param {string} [place]
   * @param {string[]} [others]
   * @param {string[]} [via]
   * @returns {Promise<import("./records.js").Offers>}
   */
  offers(units, place, others, via) {
    return post(`${this.path}/offers`, { units, place, others, via });
  }

  /**
   * @param {string[]} units
   * @returns {Promise<import("./records.js").Offers>}
   */
  stackOffers(units) {
    return post(`${this.path}/stack`, { units });
  }

  /**
   * @param {import("./records.js").Offer[]} offers
   * @param {Record<string, string[]>} chosen Values, by the name of their detail.
   * @returns {Promise<import("./records.js").Offers>}
   */
  withDetails(offers, chosen) {
    return post(`${this.path}/details`, { offers, chosen });
  }

  /**
   * @param {string} unit
   * @param {string} [place] Where it would stand.
   * @returns {Promise<import("./records.js").Sight[]>}
   */
  sights(unit, place = "") {
    return get(`${this.path}/sights`, { unit, place });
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
    await this.fetchSprites(await this.#inView(recording.frames.flatMap((frame) => frame.changed)));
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
    await this.fetchSprites(await this.#inView(state.view.tokens, state.view.ready));
    return state;
  }

  /**
   * @param {Token[]} tokens
   * @param {string[]} [wanted] Units that the panel may show, although they are in a box.
   */
  async #inView(tokens, wanted = []) {
    const { boxes } = await this.setting();
    return tokens.filter(({ place, unit }) => !Object.hasOwn(boxes, place) || wanted.includes(unit));
  }

  /** @param {Token[]} tokens */
  async fetchSprites(tokens) {
    const names = [...new Set(tokens.flatMap((token) => [token.sprite, ...token.tags]))].filter((name) => !this.sprites.has(name));
    const sprites = names.length ? await post(`${this.path}/sprites`, { names }) : {};
    for (const [name, sprite] of Object.entries(sprites)) this.sprites.set(name, sprite);
  }
}
