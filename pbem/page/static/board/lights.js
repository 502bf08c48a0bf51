// Showing a selection on the map: who is ready, where they can go, and what they can strike.

import { arrow, distance, label, line, polygon, ring } from "../mapview/shapes.js";

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {import("./surface.js").Surface} Surface
 */

const MOST_COSTS = 400;
const FACING_ARROW = 170;

/**
 * @param {Surface} surface
 * @param {Selection} selection
 */
export function light(surface, selection) {
  const { units, aim, view, ready, destinations, strikes } = selection;
  const party = aim?.offers.find((offer) => offer.target)?.units ?? [];
  const isPicked = (/** @type {string} */ unit) => units.includes(unit) || party.includes(unit);
  const isReady = (/** @type {string} */ unit) => (aim?.helpers.length ? aim.helpers.includes(unit) : ready.has(unit));
  const isTarget = (/** @type {string} */ unit) => party.length > 0 && Boolean(aim?.others.includes(unit));
  const height = (/** @type {import("./records.js").Token} */ { unit }) => (isTarget(unit) ? 2 : ready.has(unit) ? 1 : 0);
  const lookOf = (/** @type {string} */ unit) => (isPicked(unit) ? "picked" : isTarget(unit) ? "target" : isReady(unit) ? "ready" : "");
  surface.show(view.tokens.toSorted((a, b) => height(a) - height(b)), lookOf);
  const ends = new Map(destinations.toReversed().map((offer) => [offer.path[offer.path.length - 1], offer.cost]));
  const costs = [...ends].flatMap(([place, cost]) => {
    const [at, isTaken] = [surface.locate(place), surface.unitsAt(place).length > 0];
    return at && cost !== null ? label([at[0], at[1] + (isTaken ? -30 : 4)], showNumber(cost), "cost") : [];
  });
  surface.view.draw("reach", surface.spots([...ends.keys()], "destinations"));
  const targets = surface.spots(strikes.map((offer) => offer.target), "targets");
  const shots = aim?.offers.length && !aim.others.length ? (aim.details.find(({ kind }) => kind === "target")?.values ?? []) : [];
  const sights = aim?.others.length ? [] : selection.sights.map((sight) => surface.sight(sight));
  const fight = view.choice ? surface.attack([], view.choice.place) : [];
  surface.view.draw("marks", aim?.offers.length ? [...sights, ...surface.spots(shots, "targets")] : [...(costs.length > MOST_COSTS || surface.isTabletop ? [] : costs), ...sights, ...targets, ...fight]);
  surface.view.draw("pointer", aimed(surface, selection));
}

/**
 * @param {Surface} surface
 * @param {Selection} selection
 */
function aimed(surface, selection) {
  const { aim, view, units } = selection;
  if (!aim) return [];
  if (view.takes_outlines) return sketch(surface.points(aim.way));
  if (aim.offers.length) return preview(surface, selection, aim.offers[0]);
  return [surface.trail(aim.way.length ? [units[0], ...aim.way] : [], "past"), ...surface.spots([aim.place], "refused")];
}

/** @param {import("./records.js").Point[]} corners */
function sketch(corners) {
  return [polygon(corners, "zone sketch"), ...corners.map((corner) => ring(corner, 22, "spot chosen"))];
}

/**
 * @param {import("./records.js").Point | undefined} from
 * @param {number} degrees Clockwise from north.
 */
function facingArrow(from, degrees) {
  if (!from) return [];
  const angle = (degrees * Math.PI) / 180;
  return [arrow([from, [from[0] + FACING_ARROW * Math.sin(angle), from[1] - FACING_ARROW * Math.cos(angle)]], "facing")];
}

/**
 * The path and the arrows of an order.
 * @param {Surface} surface
 * @param {Selection} selection
 * @param {import("./records.js").Offer} offer
 */
export function preview(surface, { aim, standpoint, view }, { units, path, target }) {
  if (view.takes_outlines) return sketch(surface.points(path));
  const facings = aim?.valuesOf("facing").flatMap((degrees) => facingArrow(standpoint, Number(degrees))) ?? [];
  const places = aim?.valuesOf("place") ?? [];
  const way = path.length === 1 && surface.isTabletop ? [...units.slice(0, 1), ...path] : path;
  const end = path.slice(-1);
  const deed = target ? surface.attack(end.length ? end : units, target) : surface.spots(end, "chosen");
  return [surface.trail(way), ...deed, ...facings, ...surface.spots(places, "chosen")];
}

/**
 * Follow the pointer with the path that a click would take, or on a tabletop with a tape.
 * @param {Surface} surface
 * @param {Selection} selection
 * @param {import("../mapview/view.js").Pointing} pointing
 */
export function follow(surface, selection, pointing) {
  const { aim, standpoint } = selection;
  if (aim?.asked?.kind === "facing") return surface.view.draw("pointer", facingArrow(standpoint, selection.facingTo(pointing.point)));
  if (aim?.offers.length || aim?.way.length) return;
  const place = selection.placeOf(pointing);
  const journey = selection.destinations.find((offer) => offer.path.at(-1) === place);
  const [from, to] = [surface.locate(selection.units[0] ?? ""), surface.locate(place)];
  if (!(surface.isTabletop && from && to)) return surface.view.draw("pointer", journey ? preview(surface, selection, journey) : []);
  const inches = distance(from, to) / surface.layout.pixels_per_inch;
  const reading = selection.sights.find(({ end }) => end === place)?.note ?? `${inches.toFixed(1)}″`;
  surface.view.draw("pointer", [line(from, to, "tape"), label([to[0], to[1] - 90], reading, "inches")]);
}

/** @param {number} number */
function showNumber(number) {
  const fraction = { 25: "¼", 33: "⅓", 50: "½", 67: "⅔", 75: "¾" }[Math.round((number % 1) * 100)];
  return fraction ? `${Math.trunc(number) || ""}${fraction}` : String(Number(number.toFixed(1)));
}
