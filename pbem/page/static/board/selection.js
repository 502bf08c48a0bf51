// What the player has picked and pointed at, and what a click means next. The engine says what is legal.

import { Aim } from "./aim.js";

/**
 * @typedef {import("./records.js").Offer} Offer
 * @typedef {import("./records.js").Offers} Offers
 * @typedef {import("./records.js").View} View
 * @typedef {import("../mapview/view.js").Pointing} Pointing
 */

/** @type {Offers} */
const NOTHING = { offers: [], refusal: null, helpers: [], units: [], details: [] };

export class Selection {
  /** @type {string[]} */
  units = [];
  /** All that the units can do. */
  reach = NOTHING;
  /** Which of their ways of going somewhere is lit. */
  verb = "";
  /** @type {Aim | null} */
  aim = null;
  /** @type {import("./records.js").Sight[]} From where the unit is, or is aimed to go. */
  sights = [];
  #source;
  #surface;

  /**
   * @param {import("./source.js").Source} source
   * @param {import("./surface.js").Surface} surface
   * @param {View} view
   */
  constructor(source, surface, view) {
    this.#source = source;
    this.#surface = surface;
    this.view = view;
    /** The units that are known to have something to do. */
    this.ready = new Set(view.choice?.units ?? view.ready);
  }

  /** The picked units' offers, or with none those that need no unit. */
  get offers() {
    return this.units.length ? this.reach.offers : this.view.offers.filter((offer) => !offer.units.length);
  }

  get journeys() {
    return this.offers.filter((offer) => !offer.target && this.#surface.locate(offer.path.at(-1) ?? ""));
  }

  get destinations() {
    return this.journeys.filter((offer) => !this.verb || offer.verb === this.verb);
  }

  get strikes() {
    return (this.units.length ? this.reach.offers : this.view.offers).filter((offer) => offer.target);
  }

  clear() {
    [this.units, this.reach, this.verb, this.aim, this.sights] = [[], NOTHING, "", null, []];
    this.#surface.view.stacks.fanOut();
  }

  /** Give up the last thing that was pointed at, if an order takes several; or else everything. */
  async stepBack() {
    if (this.aim?.asked) this.aim.asked = null;
    else if (this.aim?.plain.length && this.units.length && this.#surface.isTabletop) await this.choose(this.units);
    else this.clear();
  }

  /**
   * @param {string[]} units
   * @param {string} [verb]
   */
  async choose(units, verb = this.verb) {
    await this.#hold(units, units.length ? await this.#source.offers(units) : NOTHING, verb);
  }

  /**
   * Add these units, or if all are picked take them out. Any target stays.
   * @param {string[]} units
   */
  async toggle(units) {
    const aim = this.aim;
    const kept = this.#surface.isTabletop ? [] : this.units.filter((unit) => !units.includes(unit) && (!aim?.helpers.length || aim.helpers.includes(unit)));
    await this.choose(units.every((unit) => this.units.includes(unit)) ? kept : [...kept, ...units]);
    if (aim?.helpers.length && this.units.length) await this.aimAt(aim.place, aim.others, aim.helpers);
  }

  /**
   * @param {string} place
   * @param {string[]} others The units there that it is aimed at.
   * @param {string[]} [helpers] Those already on show, which keep their places.
   */
  async aimAt(place, others, helpers = []) {
    let found = await this.#source.offers(this.units, place, others);
    const able = found.offers.length || helpers.length ? [] : this.units.filter((unit) => found.helpers.includes(unit));
    const party = this.units.length ? able : found.offers.find((offer) => offer.target)?.units;
    if (party?.length) {
      await this.choose(party);
      found = await this.#source.offers(party, place, others);
    }
    await this.#source.fetchSprites(found.helpers.flatMap((unit) => this.#surface.token(unit) ?? []));
    await this.#take(new Aim({ ...found, helpers: [...new Set([...helpers, ...found.helpers])] }, place, others));
  }

  /**
   * @param {Offer} offer One that was pressed.
   * @returns {Promise<Offer | void>} Itself, unless there is something that could be added to it.
   */
  async consider(offer) {
    if (!offer.has_details) return offer;
    const aim = new Aim({ ...NOTHING, offers: [offer] }, offer.path.at(-1) ?? "", []);
    await this.#take(aim);
    if (!aim.details.length) return offer;
    if (!offer.path.length) aim.asked = aim.details.find(({ kind }) => kind === "facing") ?? null;
  }

  /**
   * @param {import("./records.js").Detail} detail
   * @param {string} value
   */
  async toggleDetail(detail, value) {
    await this.aim?.toggle(this.#source, detail, value);
  }

  /**
   * The way that the picked unit would face from where it ends, in degrees clockwise from north.
   * @param {import("./records.js").Point} point
   */
  facingTo([x, y]) {
    const [fromX, fromY] = this.standpoint ?? [x, y];
    return (Math.round((Math.atan2(x - fromX, fromY - y) * 36) / Math.PI) * 5 + 360) % 360;
  }

  /** Where the picked unit would end. */
  get standpoint() {
    return this.#surface.locate(this.aim?.plain[0]?.path.at(-1) ?? this.units[0] ?? "");
  }

  /** @param {Pointing} pointing */
  placeOf({ point, counter, isFanned }) {
    const key = isFanned || this.#surface.isTabletop ? counter?.key : ""; // A tall stack leans into the next hex.
    return this.#surface.token(key ?? "")?.place ?? this.#surface.placeAt(point);
  }

  /**
   * @param {Pointing} pointing
   * @returns {Promise<Offer | void>} The order that it gives, if it gives one.
   */
  async pick(pointing) {
    const { stacks } = this.#surface.view;
    const place = this.placeOf(pointing);
    const wasFanned = stacks.fan.childElementCount > 0;
    const fanOut = () => stacks.fanOut(wasFanned ? undefined : this.#surface.locate(place));
    const here = this.#surface.unitsAt(place).filter((token) => !pointing.isFanned || token.key === pointing.counter?.key);
    const own = here.filter((token) => token.side === this.view.side).map((token) => token.unit);
    const helpers = own.filter((unit) => this.aim?.helpers.includes(unit));
    const journeys = this.destinations.filter((offer) => offer.path.at(-1) === place);
    const isTarget = this.strikes.some(({ target }) => target === place || here.some(({ unit }) => unit === target));
    const others = here.filter(({ unit }) => !own.includes(unit) || this.strikes.some(({ target }) => target === unit)).map((token) => token.unit);
    const { asked, details = [], way = [] } = this.aim ?? {};
    const shot = details.find(({ kind }) => kind === "target");
    if (!(pointing.isFanned && pointing.adds)) stacks.fanOut();
    if (asked?.kind === "facing") return this.toggleDetail(asked, String(this.facingTo(pointing.point)));
    if (!place) return this.clear();
    if (this.view.waiting !== "orders") return fanOut();
    if (asked) return this.toggleDetail(asked, place);
    if (this.view.takes_outlines) return this.#extendPath(place);
    if (place === this.aim?.place && this.aim.offers[0]?.units.length && !pointing.adds) return this.aim.offers[0];
    if (others.length && way.length) return this.#take(new Aim(await this.#source.offers(this.units, place, others, way), place, others));
    if (shot && others.length && !own.length) return this.toggleDetail(shot, others[0]);
    if (helpers.length && place !== this.aim?.place && !this.#surface.isTabletop) return this.toggle(helpers);
    if (pointing.adds && !here.length && this.units.length) return this.#extendPath(place);
    if (own.length && pointing.adds) return this.toggle(own);
    if (own.length && pointing.isFanned) return this.choose(own);
    if (own.some((unit) => this.units.includes(unit)) && !isTarget) return here.length > 1 ? fanOut() : this.clear();
    if (journeys.length === 1 && !isTarget && !this.#surface.isTabletop) return this.consider(journeys[0]);
    if (own.length && !journeys.length && !(isTarget && this.units.length)) return this.chooseStack(own);
    await this.aimAt(place, others);
    if (!this.aim?.offers.length) fanOut();
    if (!this.aim?.offers.length && !this.units.length && !this.aim?.refusal?.rule) this.aim = null;
  }

  /**
   * The whole stack if it can act as one, or else as much of it as can.
   * @param {string[]} stack
   */
  async chooseStack(stack) {
    const reach = stack.length ? await this.#source.stackOffers(stack) : NOTHING;
    await this.#hold(reach.units, reach, "");
  }

  /**
   * @param {string[]} units
   * @param {Offers} reach
   * @param {string} verb The way of going that is to be lit, if they have it.
   */
  async #hold(units, reach, verb) {
    [this.units, this.reach, this.aim, this.sights] = [units, reach, null, await this.#sightsOf(units)];
    const verbs = this.journeys.map((offer) => offer.verb);
    this.verb = verbs.includes(verb) ? verb : (verbs[0] ?? "");
  }

  /** @param {string} place The next on a path of the player's own choosing. The last one again takes that back. */
  async #extendPath(place) {
    const begun = this.aim?.offers.length && !this.aim.others.length ? [this.aim.place] : [];
    const before = this.aim?.way.length ? this.aim.way : begun.filter((it) => this.#surface.locate(it));
    const way = before.at(-1) === place ? before.slice(0, -1) : [...before, place];
    const end = way.at(-1);
    if (!end) return this.choose(this.units);
    await this.#take(new Aim(await this.#source.offers(this.units, end, [], way.slice(0, -1)), end, [], way));
  }

  /** @param {Aim} aim */
  async #take(aim) {
    const end = aim.others.length ? "" : aim.offers[0]?.path.at(-1);
    [this.sights] = await Promise.all([this.#sightsOf(this.units, end && this.#surface.locate(end) ? end : ""), aim.complete(this.#source)]);
    this.aim = aim;
  }

  /**
   * @param {string[]} units
   * @param {string} [place]
   */
  #sightsOf([unit], place) {
    return unit && this.#surface.isTabletop ? this.#source.sights(unit, place) : [];
  }
}
