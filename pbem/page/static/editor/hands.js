// What pointing at the map does with each tool. pbem works out which hexes and hexsides a stroke means.

import { showError } from "../dom.js";
import { distance, polygon, ring, shape } from "../mapview/shapes.js";

/**
 * @typedef {import("./project.js").Point} Point
 * @typedef {import("./sheet.js").Sheet} Sheet
 * @typedef {import("../mapview/view.js").Hands} Hands
 * @typedef {(pixels: Point[]) => Promise<unknown>} Send
 */

const KEY_STEP = 10;

/**
 * A click or a drag takes in whole hexes.
 * @param {Sheet} sheet
 * @param {Send} send
 * @returns {Hands}
 */
export function brushing(sheet, send) {
  const stroke = (/** @type {Point[]} */ points, /** @type {boolean} */ isDone) => {
    sheet.view.draw("pointer", [trail(points, "brush")]);
    if (isDone) sent(sheet, send(points));
  };
  return { ...pointing(sheet, (point) => stroke([point], true)), stroke };
}

/**
 * A click picks a point, and a drag pans.
 * @param {Sheet} sheet
 * @param {(point: Point) => unknown} pick
 * @returns {Hands}
 */
export function pointing(sheet, pick) {
  const { centres } = sheet.layout;
  const isGridded = sheet.layout.corners.length > 0;
  return {
    pick: ({ point }) => pick(point),
    hover: (at) => {
      const hex = at && sheet.hexAt(at.point);
      sheet.view.draw("pointer", hex ? [polygon(sheet.cornersOf(hex), "under")] : []);
    },
    grab: () => false,
    cancel: () => {},
    step: (from, dx, dy) => (isGridded ? toward(Object.values(centres), from, dx, dy) : [from[0] + dx * KEY_STEP, from[1] + dy * KEY_STEP]),
  };
}

/**
 * A drag follows a line. So do clicks, from bend to bend, until the last is clicked again or Escape is pressed.
 * @param {Sheet} sheet
 * @param {Send} send
 * @param {boolean} isBetweenHexes
 * @returns {Hands}
 */
export function tracing(sheet, send, isBetweenHexes) {
  const { centres } = sheet.layout;
  /** @type {Point | undefined} */
  let last;
  const stops = (/** @type {Point} */ point) => {
    const near = Object.keys(centres).filter((hex) => distance(centres[hex], point) < 200);
    return near.flatMap((hex) => (isBetweenHexes ? sheet.cornersOf(hex) : [centres[hex]]));
  };
  const snapped = (/** @type {Point} */ point) => stops(point).sort((a, b) => distance(a, point) - distance(b, point))[0] ?? point;
  const show = (/** @type {Point | undefined} */ next) => {
    const points = [last, next].filter((point) => point !== undefined);
    sheet.view.draw("pointer", [trail(points, "pen"), ...points.map((point) => ring(point, 12, "under"))]);
  };
  return {
    pick: ({ point }) => {
      const [from, to] = [last, snapped(point)];
      last = from && distance(from, to) < 5 ? undefined : to;
      if (from && last) send([from, to]).catch(showError);
      show(to);
    },
    stroke: (points, isDone) => {
      last = undefined;
      sheet.view.draw("pointer", [trail(points, "pen")]);
      if (isDone) sent(sheet, send(points));
    },
    hover: (at) => show(at ? snapped(at.point) : undefined),
    grab: () => false,
    cancel: () => show((last = undefined)),
    step: (from, dx, dy) => toward(stops(from), from, dx, dy),
  };
}

/**
 * The stroke stays in view until what it means has been saved.
 * @param {Sheet} sheet
 * @param {Promise<unknown>} saving
 */
function sent(sheet, saving) {
  saving.catch(showError).finally(() => sheet.view.draw("pointer", []));
}

/**
 * @param {Point[]} points
 * @param {string} look
 */
function trail(points, look) {
  return shape("polyline", { points: [...points, ...points.slice(-1)].join(" "), class: `trail ${look}` });
}

/**
 * The nearest of the points that lies that way. Of two as good, the same one is left by the way back.
 * @param {Point[]} points
 * @param {Point} from
 * @param {number} dx
 * @param {number} dy
 */
function toward(points, from, dx, dy) {
  const ahead = (/** @type {Point} */ [x, y]) => (x - from[0]) * dx + (y - from[1]) * dy;
  const aside = (/** @type {Point} */ [x, y]) => (x - from[0]) * dy + (y - from[1]) * dx;
  const cost = (/** @type {Point} */ point) => distance(point, from) + Math.abs(aside(point)) / 2 + Math.sign(aside(point)) * 3;
  return points.filter((point) => ahead(point) > 10).sort((a, b) => cost(a) - cost(b))[0] ?? from;
}
