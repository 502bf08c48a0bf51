// The orders that could be given at one place, and the details that the player has added to them.

/**
 * @typedef {import("./records.js").Detail} Detail
 * @typedef {import("./source.js").Source} Source
 */

export class Aim {
  /** @type {Detail[]} */
  details = [];
  /** @type {Record<string, string[]>} Values, by the name of their detail. */
  chosen = {};
  /** @type {Detail | null} The one whose value the next click on the map gives. */
  asked = null;

  /**
   * @param {import("./records.js").Offers} found
   * @param {string} place
   * @param {string[]} others The units there that it is aimed at.
   * @param {string[]} [way] Every place of a path that the player has chosen.
   */
  constructor({ offers, refusal, helpers }, place, others, way = []) {
    /** The offers without any detail. */
    this.plain = offers;
    this.offers = offers;
    this.refusal = refusal;
    this.helpers = helpers;
    this.place = place;
    this.others = others;
    this.way = way;
  }

  /**
   * Learn which offers are left with what is chosen, and what else could be.
   * @param {Source} source
   */
  async complete(source) {
    if (!this.plain.some((offer) => offer.has_details)) return;
    const { offers, refusal, details } = await source.withDetails(this.plain, this.chosen);
    const kept = this.details.filter(({ name }) => this.chosen[name]?.length && !details.some((it) => it.name === name));
    [this.offers, this.refusal, this.details] = [offers, refusal, [...details, ...kept]];
  }

  /**
   * Choose a value, or if it is chosen give it up.
   * @param {Source} source
   * @param {Detail} detail
   * @param {string} value
   */
  async toggle(source, { name, separator }, value) {
    const held = this.chosen[name] ?? [];
    this.chosen[name] = held.includes(value) ? held.filter((it) => it !== value) : separator ? [...held, value] : [value];
    if (!separator) this.asked = null;
    await this.complete(source);
  }

  /** @param {Detail["kind"]} kind */
  valuesOf(kind) {
    return this.details.filter((detail) => detail.kind === kind).flatMap(({ name }) => this.chosen[name] ?? []);
  }
}
