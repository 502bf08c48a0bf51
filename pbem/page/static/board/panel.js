// The panel of a player who is giving orders.

import { bidForm } from "../bidding.js";
import { button, el, fill } from "../dom.js";
import { showArmyBuilder } from "./army.js";
import { MOVES } from "./surface.js";
import { capitalised, eventLine, grouped, oddsCard, offerButton, prose, refusalBox, tray } from "./widgets.js";

/**
 * @typedef {import("./records.js").Offer} Offer
 * @typedef {import("./records.js").Token} Token
 * @typedef {import("./play.js").Play} Play
 */

/** Beyond so many, orders that can be given on the map are not also listed. */
const FEW = 8;
const MOST_NEWS = 10;
const OUTLINING = "To change the terrain, click a piece to remove it, or click each corner of a new one.";

/** @param {Play} play */
export function panelOf(play) {
  const { units, aim, view } = play.selection;
  return aim?.plain.length || aim?.helpers.length || (aim && view.takes_outlines) ? aiming(play) : units.length ? picked(play) : idle(play);
}

/**
 * The buttons that are always in view.
 * @param {Play} play
 */
export function footerOf(play) {
  const { view } = play.selection;
  const last = view.orders.at(-1);
  const title = last ? `Take back: ${last} (U)` : "Undo goes back as far as the last dice";
  const endings = view.offers.filter(({ verb }) => verb === "end");
  return [
    (last || view.waiting !== "over") && button("Undo", () => play.undo(), { disabled: !last, title }),
    view.waiting === "roll" && button("Roll the dice", () => play.roll(), { class: "primary" }),
    ...endings.map((offer, index) => button(offer.label, () => play.give(offer), { class: !index && "primary", "data-verb": "end", title: !index && "E" })).reverse(),
  ];
}

/** @param {Play} play */
function idle(play) {
  const { view, ready } = play.selection;
  const plain = view.offers.filter(({ units, verb }) => (view.choice || !units.length) && verb !== "end");
  const isListed = (/** @type {string} */ unit) => view.offers.some(({ units }) => units.includes(unit));
  const isWholeList = !view.choice && view.ready.every(isListed);
  const others = isWholeList ? view.offers.filter(({ units }) => units.length) : [];
  const waiting = view.tokens.filter((token) => ready.has(token.unit) && (!isWholeList || play.surface.isTabletop || !play.surface.locate(token.place)));
  const boxOf = (/** @type {Token} */ { place }) => play.setting.boxes[place] ?? (play.surface.isTabletop ? "On the table" : `In ${place}`);
  const facts = Object.entries(view.facts).concat(Object.entries(view.sealed).map(([name, value]) => [`Sealed: ${name}`, value]));
  const isBrief = play.news.length <= MOST_NEWS;
  const deeds = play.news.slice(0, play.news.findLastIndex(({ kind }) => kind !== "phase") + 1); // The heading names this phase.
  const news = deeds.filter(({ kind }) => isBrief || ![...MOVES, "place", "phase"].includes(kind)).slice(-MOST_NEWS);
  const listed = (/** @type {Offer[]} */ offers) => el("div", { class: "offers" }, offers.map((offer) => listedButton(play, offer)));
  const folded = (/** @type {[string, Offer[]]} */ [verb, offers]) =>
    el("details", { "data-verb": verb }, el("summary", {}, capitalised(verb)), el("p", { class: "quiet" }, prose(play.setting.help[verb] ?? "")), listed(offers));
  return [
    view.waiting === "over" && el("div", { class: "sequels" }, play.sequels),
    plain.some(({ verb }) => verb === "army") && button("Build an army", () => showArmyBuilder(play), { class: "primary" }),
    view.takes_outlines && el("p", { class: "quiet" }, OUTLINING),
    play.surface.isTabletop && plain.some(({ path }) => path.length) && el("p", { class: "quiet" }, "Click anywhere on the table, or take one of these."),
    play.selection.aim?.refusal && refusalBox(play.selection.aim.refusal),
    ...grouped(plain, (offer) => offer.verb).map((group) => (group[1].length > FEW && !view.choice ? folded(group) : listed(group[1]))),
    ...grouped(waiting, boxOf).flatMap(([box, tokens]) => [
      el("h4", {}, box),
      tray(play.source, tokens, [], (unit) => play.choose([unit])),
    ]),
    !view.choice && play.surface.points(play.selection.strikes.map(({ target }) => target)).length > 0 && el("p", { class: "quiet" }, "Click a target, outlined in red, to see what can be done to it."),
    others.length > 0 && el("p", { class: "quiet" }, "Pick an outlined counter, or press N for the next. Or see who can:"),
    others.length > 0 && el("div", { class: "verbs" }, grouped(others, (offer) => offer.verb).map(folded)),
    ...bag(play),
    news.length > 0 && el("h4", {}, "Just now"),
    el("ol", { class: "news" }, news.map(eventLine)),
    el("dl", { class: "facts" }, facts.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)])),
    play.setting.about && el("h4", {}, "The scenario"),
    el("p", { class: "quiet" }, prose(play.setting.about)),
  ];
}

/** @param {Play} play */
function picked(play) {
  const { selection, surface } = play;
  const { units, reach, aim, journeys, strikes, view } = selection;
  const places = units.map((unit) => surface.token(unit)?.place);
  const isBoxed = !surface.locate(units[0]);
  const mates = view.tokens.filter(({ unit, side, place }) =>
    side === view.side && places.includes(place) && (!isBoxed || selection.ready.has(unit) || units.includes(unit)));
  const verbs = [...new Set(journeys.map((offer) => offer.verb))];
  const plain = reach.offers.filter((offer) => !offer.target && !journeys.includes(offer));
  const refusal = aim?.refusal ?? reach.refusal;
  const hints = [
    journeys.length > 0 && (surface.isTabletop ? "Click where it is to go." : "Click a lit hex."),
    strikes.length > 0 && "Click a target, outlined in red.",
    mates.length > 1 && !surface.isTabletop && (isBoxed ? "Shift adds a counter." : "Click a counter here to leave it out or take it along."),
  ];
  const chip = (/** @type {string} */ verb) =>
    button(capitalised(verb), () => play.choose(units, verb), { "aria-pressed": String(verb === selection.verb), title: play.setting.help[verb] });
  return [
    title(play, units.length > 1 ? `${units.length} units` : (surface.token(units[0])?.name ?? "")),
    refusal && refusalBox(refusal),
    el("p", { class: "quiet" }, hints.filter(Boolean).join(" ")),
    verbs.length > 1 && el("div", { class: "chips" }, verbs.map(chip)),
    el("div", { class: "offers" }, [...plain, ...strikes.filter(({ target }) => strikes.length <= FEW || !surface.locate(target))].map((offer) => listedButton(play, offer))),
    tray(play.source, mates, units, (unit, event) => (isBoxed && !event.shiftKey ? play.choose([unit]) : play.toggle(unit))),
  ];
}

/** @param {Play} play */
function aiming(play) {
  const { aim, units, view } = play.selection;
  if (!aim) return [];
  const odds = el("div");
  const show = (/** @type {Offer} */ offer) => {
    fill(odds, offer.odds && oddsCard(offer.odds));
    play.preview(offer);
  };
  const party = aim.offers[0]?.units ?? units;
  const helpers = aim.helpers.flatMap((unit) => play.surface.token(unit) ?? []);
  if (aim.offers.length) show(aim.offers[0]);
  return [
    title(play, aim.others.length && play.surface.locate(aim.place) ? `${aim.others.join(", ")} at ${aim.place}` : aim.place ? `At ${aim.place}` : units.join(", ")),
    view.takes_outlines && el("p", { class: "quiet" }, OUTLINING),
    helpers.length > (aim.offers.length ? 1 : 0) && tray(play.source, helpers, party, (unit) => play.toggle(unit)),
    party.length > units.length && el("p", { class: "quiet" }, "Those that you picked cannot do it alone, so others have joined them."),
    aim.refusal && !view.takes_outlines && refusalBox(aim.refusal),
    el("div", { class: "offers aimed" }, aim.offers.map((offer, index) => offerButton(offer.odds ? { ...offer, note: "" } : offer, () => play.give(offer), {
      class: index || aim.offers.length > FEW ? "offer" : "offer primary",
      onpointerenter: () => show(offer),
      onfocus: () => show(offer),
    }))),
    ...aim.details.map((detail) => detailRow(play, detail, aim)),
    odds,
  ];
}

/**
 * @param {Play} play
 * @param {import("./records.js").Detail} detail
 * @param {import("./aim.js").Aim} aim
 */
function detailRow(play, detail, { chosen, asked }) {
  const { name, kind, values } = detail;
  const held = chosen[name] ?? [];
  const isPointed = kind === "place" || kind === "facing";
  const chip = (/** @type {string} */ value) => button(kind === "facing" ? `${value}°` : value, () => play.toggleDetail(detail, value), {
    "aria-pressed": String(held.includes(value)),
    title: play.surface.token(value)?.name,
  });
  const isAsked = asked?.name === name;
  const pointer = isPointed && button(isAsked ? "Click on the map…" : "Point", () => play.ask(detail), { "aria-pressed": String(isAsked) });
  return el("div", { class: "chips detail", role: "group", "aria-label": name }, el("span", {}, name), [...new Set([...values, ...held])].map(chip), pointer);
}

/**
 * @param {Play} play
 * @param {string} text
 */
function title(play, text) {
  return el("div", { class: "title" }, el("h3", {}, text), button("Cancel", () => play.cancel(), { title: "Escape, or a right click" }));
}

/**
 * One of a list, which may be only a sample of what its units can do. Then it picks them, and orders nothing.
 * @param {Play} play
 * @param {Offer} offer
 */
function listedButton(play, offer) {
  if (offer.verb === "bid") return bidForm(offer, (order) => play.give({ order }), play.setting.sides);
  const { units, view } = play.selection;
  const isOnMap = play.surface.locate(offer.path.at(-1) ?? "") !== undefined;
  const isSample = !units.length && !view.choice && offer.units.length > 0 && isOnMap && !offer.target;
  const shown = isSample ? { ...offer, label: offer.units.join(", "), note: "" } : offer;
  const work = () => (isSample ? play.choose(offer.units, offer.verb) : offer.target ? play.aim(offer) : play.press(offer));
  const preview = () => play.preview(isSample ? { ...offer, path: [], target: offer.units[0], units: [] } : offer);
  const look = offer.verb === "auto" ? "offer primary" : "offer";
  return offerButton(shown, work, { class: look, title: play.setting.help[offer.verb], onpointerenter: preview, onfocus: preview, onpointerleave: () => play.preview() });
}

/** @param {Play} play */
function bag({ selection, setting }) {
  const dice = Object.entries(selection.view.bag).map(([side, count]) => {
    const look = side === selection.view.side ? "own" : "other";
    return el("div", { class: `bag ${look}` }, el("span", {}, `${setting.sides[side]} ${count}`), Array.from({ length: count }, () => el("i")));
  });
  return dice.length ? [el("h4", {}, "Dice in the bag"), ...dice] : [];
}
