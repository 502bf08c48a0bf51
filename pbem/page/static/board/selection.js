// What the player has picked and pointed at, and what a click means next. The engine says what is legal.

/**
 * @typedef {import("./records.js").Offer} Offer
 * @typedef {import("./records.js").Offers} Offers
 * @typedef {import("./records.js").View} View
 * @typedef {import("../mapview/view.js").Pointing} Pointing
 */

/** @type {Offers} */
const NOTHING = { offers: [], refusal: null, helpers: [] };

export class Selection {
  /** @type {string[]} */
  units = [];
  /** All that the units can do. */
  reach = NOTHING;
  /** Which of their ways of going somewhere is lit. */
  verb = "";
  /** @type {Offers & {place: string, enemies: string[], via?: string[]} | null} */
  aim = null;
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
    this.ready = new Set(view.choice?.units ?? view.offers.flatMap((offer) => offer.units));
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
    [this.units, this.reach, this.verb, this.aim] = [[], NOTHING, "", null];
    this.#surface.view.stacks.fanOut();
  }

  /**
   * @param {string[]} units
   * @param {string} [verb]
   */
  async choose(units, verb = this.verb) {
    const reach = units.length ? await this.#source.offers(units) : NOTHING;
    [this.units, this.reach, this.aim] = [units, reach, null];
    const verbs = this.journeys.map((offer) => offer.verb);
    this.verb = verbs.includes(verb) ? verb : (verbs[0] ?? "");
  }

  /**
   * Add these units, or if all are picked take them out. Any target stays.
   * @param {string[]} units
   */
  async toggle(units) {
    const aim = this.aim;
    const kept = this.#surface.isTabletop ? [] : this.units.filter((unit) => !units.includes(unit) && (!aim?.helpers.length || aim.helpers.includes(unit)));
    await this.choose(units.every((unit) => this.units.includes(unit)) ? kept : [...kept, ...units]);
    if (aim?.helpers.length && this.units.length) await this.aimAt(aim.place, aim.enemies, aim.helpers);
  }

  /**
   * @param {string} place
   * @param {string[]} [enemies]
   * @param {string[]} [helpers] Those already on show, which keep their places.
   */
  async aimAt(place, enemies = this.#enemiesAt(place), helpers = []) {
    let found = await this.#source.offers(this.units, place, enemies);
    const able = found.offers.length || helpers.length ? [] : this.units.filter((unit) => found.helpers.includes(unit));
    const party = this.units.length ? able : found.offers.find((offer) => offer.target)?.units;
    if (party?.length) {
      await this.choose(party);
      found = await this.#source.offers(party, place, enemies);
    }
    this.aim = { ...found, place, enemies, helpers: [...new Set([...helpers, ...found.helpers])] };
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
    if (!(pointing.isFanned && pointing.adds)) stacks.fanOut();
    if (!place) return this.clear();
    if (this.view.waiting !== "orders") return fanOut();
    if (helpers.length && place !== this.aim?.place && !this.#surface.isTabletop) return this.toggle(helpers);
    if (pointing.adds && !here.length && this.journeys.length) return this.#extendPath(place);
    if (own.length && pointing.adds) return this.toggle(own);
    if (own.length && pointing.isFanned) return this.choose(own);
    if (own.some((unit) => this.units.includes(unit)) && !isTarget) return here.length > 1 ? fanOut() : this.clear();
    if (journeys.length === 1 && !isTarget && !this.#surface.isTabletop) return journeys[0];
    if (own.length && !journeys.length && !(isTarget && this.units.length)) return this.chooseStack(own);
    await this.aimAt(place, here.filter((token) => token.side !== this.view.side).map((token) => token.unit));
    if (!this.aim?.offers.length) fanOut();
    if (!this.aim?.offers.length && !this.units.length && !this.aim?.refusal?.rule) this.aim = null;
  }

  /**
   * The whole stack if it can act as one, or else as much of it as is ready.
   * @param {string[]} stack
   */
  async chooseStack(stack) {
    const ready = stack.filter((unit) => this.ready.has(unit));
    const parties = [stack, ready, ...stack.toReversed().map((unit) => [unit])].filter((party) => party.length);
    for (const party of new Map(parties.map((party) => [party.join(), party])).values()) {
      await this.choose(party, "");
      if (this.reach.offers.length) return;
    }
  }

  /** @param {string} place The next on a path of the player's own choosing. */
  async #extendPath(place) {
    const via = this.aim?.offers.length && !this.aim.enemies.length ? [...(this.aim.via ?? []), this.aim.place] : [];
    this.aim = { ...(await this.#source.offers(this.units, place, [], via)), place, enemies: [], via };
  }

  /** @param {string} place */
  #enemiesAt(place) {
    return this.#surface.unitsAt(place).filter((token) => token.side !== this.view.side).map((token) => token.unit);
  }
}
