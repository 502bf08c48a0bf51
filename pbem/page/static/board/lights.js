// Showing a selection on the map: who is ready, where they can go, and what they can strike.

import { distance, label, line } from "../mapview/shapes.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./surface.js").Surface} Surface
 */

const MOST_COSTS = 400;

/**
 * @param {Surface} surface
 * @param {Selection} selection
 */
export function light(surface, selection) {
  const { units, aim, view, ready, destinations, strikes } = selection;
  const party = aim?.offers.find((offer) => offer.target)?.units ?? [];
  const isPicked = (/** @type {string} */ unit) => units.includes(unit) || party.includes(unit);
  const isReady = (/** @type {string} */ unit) => (aim?.helpers.length ? aim.helpers.includes(unit) : !units.length && ready.has(unit));
  surface.show(view.tokens, (unit) => (isPicked(unit) ? "picked" : isReady(unit) ? "ready" : ""));
  const ends = new Map(destinations.toReversed().map((offer) => [offer.path[offer.path.length - 1], offer.cost]));
  const costs = [...ends].flatMap(([place, cost]) => {
    const [at, isTaken] = [surface.locate(place), surface.unitsAt(place).length > 0];
    return at && cost !== null ? label([at[0], at[1] + (isTaken ? -30 : 4)], showNumber(cost), "cost") : [];
  });
  surface.view.draw("reach", surface.spots([...ends.keys()], "destinations"));
  const targets = surface.spots(strikes.map((offer) => offer.target), "targets");
  const [eye] = surface.isTabletop ? surface.points(units) : [];
  const sights = eye ? surface.points(strikes.map((offer) => offer.target)).map((seen) => line(eye, seen, "sight")) : [];
  const fight = view.choice ? surface.attack([], view.choice.place) : [];
  surface.view.draw("marks", aim?.offers.length ? [] : [...(costs.length > MOST_COSTS || surface.isTabletop ? [] : costs), ...sights, ...targets, ...fight]);
  surface.view.draw("pointer", aim?.offers.length ? preview(surface, aim.offers[0]) : aim ? surface.spots([aim.place], "refused") : []);
}

/**
 * The path and the arrows of an order.
 * @param {Surface} surface
 * @param {import("./records.js").Offer} offer
 */
export function preview(surface, { units, path, target }) {
  const way = path.length === 1 && surface.isTabletop ? [...units.slice(0, 1), ...path] : path;
  const end = path.slice(-1);
  return [surface.trail(way), ...(target ? surface.attack(end.length ? end : units, target) : surface.spots(end, "chosen"))];
}

/**
 * Follow the pointer with the path that a click would take, or on a tabletop with a tape.
 * @param {Surface} surface
 * @param {Selection} selection
 * @param {string} place
 */
export function follow(surface, selection, place) {
  if (selection.aim?.offers.length) return;
  const journey = selection.destinations.find((offer) => offer.path.at(-1) === place);
  const [from, to] = [surface.locate(selection.units[0] ?? ""), surface.locate(place)];
  if (!(surface.isTabletop && from && to)) return surface.view.draw("pointer", journey ? preview(surface, journey) : []);
  const inches = distance(from, to) / surface.layout.pixels_per_inch;
  surface.view.draw("pointer", [line(from, to, "tape"), label([to[0], to[1] - 70], `${inches.toFixed(1)}″`, "inches")]);
}

/** @param {number} number */
function showNumber(number) {
  const fraction = { 25: "¼", 33: "⅓", 50: "½", 67: "⅔", 75: "¾" }[Math.round((number % 1) * 100)];
  return fraction ? `${Math.trunc(number) || ""}${fraction}` : String(Number(number.toFixed(1)));
}
