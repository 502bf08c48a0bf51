// What the player has picked and pointed at, and what a click means next. The engine says what is legal.

import { Aim } from "./aim.js";

/**
 * @typedef {import("./records.js").Offer} Offer
 * @typedef {import("./records.js").Offers} Offers
 * @typedef {import("./records.js").View} View
 * @typedef {import("../mapview/view.js").Pointing} Pointing
 * @typedef {Pointing & {place: string, own: string[], others: string[], isTarget: boolean}} Click The `others` are the units there that an order could be aimed at.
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

  /** The offers that are given by clicking where they end. A click on the units' own place could not mean one. */
  get journeys() {
    const here = this.#surface.token(this.units[0])?.place;
    return this.offers.filter(({ target, path }) => !target && path.at(-1) !== here && this.#surface.locate(path.at(-1) ?? ""));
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
    const click = this.#read(pointing);
    const wasFanned = stacks.fan.childElementCount > 0;
    const fanOut = () => stacks.fanOut(wasFanned ? undefined : this.#surface.locate(click.place));
    if (!(pointing.isFanned && pointing.adds)) stacks.fanOut();
    if (this.aim?.asked?.kind === "facing") return this.toggleDetail(this.aim.asked, String(this.facingTo(pointing.point)));
    if (!click.place) return this.clear();
    if (this.view.waiting !== "orders") return fanOut();
    if (this.view.takes_outlines) return this.#extendPath(click.place);
    return (this.aim && this.#goOn(this.aim, click)) ?? this.#begin(click, fanOut);
  }

  /**
   * @param {Pointing} pointing
   * @returns {Click}
   */
  #read(pointing) {
    const place = this.placeOf(pointing);
    const here = this.#surface.unitsAt(place).filter((token) => !pointing.isFanned || token.key === pointing.counter?.key);
    const targets = new Set(this.strikes.map(({ target }) => target));
    return {
      ...pointing,
      place,
      own: here.filter(({ side }) => side === this.view.side).map(({ unit }) => unit),
      others: here.filter(({ side, unit }) => side !== this.view.side || targets.has(unit)).map(({ unit }) => unit),
      isTarget: targets.has(place) || here.some(({ unit }) => targets.has(unit)),
    };
  }

  /**
   * What a click adds to the order that is being built, if it adds anything.
   * @param {Aim} aim
   * @param {Click} click
   * @returns {Offer | Promise<void> | undefined}
   */
  #goOn(aim, { place, own, others, adds }) {
    const shot = aim.details.find(({ kind }) => kind === "target");
    const helpers = own.filter((unit) => aim.helpers.includes(unit));
    if (aim.asked) return this.toggleDetail(aim.asked, place);
    if (place === aim.place && aim.offers[0]?.units.length && !adds) return aim.offers[0];
    if (others.length && aim.way.length) return this.#strikeBy(aim.way, place, others);
    if (shot && others.length && !own.length) return this.toggleDetail(shot, others[0]);
    if (helpers.length && place !== aim.place && !this.#surface.isTabletop) return this.toggle(helpers);
  }

  /**
   * @param {Click} click
   * @param {() => void} fanOut
   * @returns {Promise<Offer | void>}
   */
  async #begin({ place, own, others, isTarget, isFanned, adds }, fanOut) {
    const journeys = this.destinations.filter((offer) => offer.path.at(-1) === place);
    const advance = this.#onlyAdvance(place);
    if (adds && !own.length && !others.length && this.units.length) return this.#extendPath(place);
    if (advance && !adds) return this.consider(advance);
    if (own.length && adds) return this.toggle(own);
    if (own.length && isFanned) return this.choose(own);
    if (own.some((unit) => this.units.includes(unit)) && !isTarget) return own.length + others.length > 1 ? fanOut() : this.clear();
    if (journeys.length === 1 && !isTarget && !this.#surface.isTabletop) return this.consider(journeys[0]);
    if (own.length && !journeys.length && !(isTarget && this.units.length)) return this.chooseStack(own);
    await this.aimAt(place, others);
    if (!this.aim?.offers.length) fanOut();
    if (!this.aim?.offers.length && !this.units.length && !this.aim?.refusal?.rule) this.aim = null;
  }

  /** @param {string} place With nothing picked, a click there is clear enough if just one unit can advance to it. */
  #onlyAdvance(place) {
    const advances = this.view.offers.filter(({ verb, path }) => verb === "advance" && path.at(-1) === place);
    return !this.units.length && this.view.choice && advances.length === 1 ? advances[0] : undefined;
  }

  /**
   * @param {string[]} way
   * @param {string} place
   * @param {string[]} others
   */
  async #strikeBy(way, place, others) {
    await this.#take(new Aim(await this.#source.offers(this.units, place, others, way), place, others));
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
