// What can be drawn on a map. Points are pixels of the board, and the look is all in CSS.

/**
 * @typedef {[number, number]} Point
 * @typedef {{href: string, width: number, height: number}} Picture
 */

const ARROW_HEAD = 26;

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {Picture} picture
 * @param {Point} centre
 */
export function image({ href, width, height }, [x, y]) {
  return shape("image", { href, width, height, x: x - width / 2, y: y - height / 2 });
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * @param {Point} centre
 * @param {number} r
 * @param {string} look
 */
export function ring([cx, cy], r, look) {
  return shape("circle", { cx, cy, r, class: look });
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {string} look
 */
export function line([x1, y1], [x2, y2], look) {
  return shape("line", { x1, y1, x2, y2, class: look });
}

/**
 * @param {Point[]} corners
 * @param {string} look
 */
export function polygon(corners, look) {
  return shape("polygon", { points: corners.join(" "), class: look });
}

/**
 * @param {Point} centre
 * @param {string} text
 * @param {string} [look]
 */
export function label([x, y], text, look = "") {
  return shape("text", { x, y, class: `label ${look}` }, text);
}

/**
 * Some hexes, filled, with a line round the whole.
 * @param {Point[]} centres
 * @param {Point[]} corners Of any hex, from its centre.
 * @param {string} look
 */
export function region(centres, corners, look) {
  const cells = centres.map(([x, y]) => corners.map(([dx, dy]) => [x + dx, y + dy]));
  const pitch = Math.hypot(...corners[0]) / 2;
  const [x0, y0] = centres[0] ?? [0, 0];
  const slot = (/** @type {number} */ x, /** @type {number} */ y) =>
    `${Math.round((x - x0) / pitch)},${Math.round((y - y0) / pitch)}`;
  const near = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [dx * pitch, dy * pitch]));
  const inside = new Set(centres.flatMap(([x, y]) => near.map(([dx, dy]) => slot(x + dx, y + dy))));
  const sides = cells.flatMap((cell, index) => cell.flatMap((from, corner) => {
    const [to, [x, y]] = [cell[(corner + 1) % cell.length], centres[index]];
    return inside.has(slot(from[0] + to[0] - x, from[1] + to[1] - y)) ? [] : `M${from}L${to}`;
  }));
  return shape(
    "g",
    { class: look },
    shape("path", { d: cells.map((cell) => `M${cell.join("L")}Z`).join(""), class: "inside" }),
    shape("path", { d: sides.join(""), class: "edge" }),
  );
}

/**
 * A line through the points, with a head that stops `short` of the last.
 * @param {Point[]} points
 * @param {string} look
 * @param {number} [short]
 */
export function arrow(points, look, short = 0) {
  const turns = points.filter((point, index) => !index || distance(point, points[index - 1]) > 0);
  const [from, to] = turns.slice(-2);
  if (!to) return shape("g", {});
  const [ux, uy] = [0, 1].map((axis) => (to[axis] - from[axis]) / distance(from, to));
  const back = (/** @type {number} */ length, aside = 0) =>
    [to[0] - ux * (short + length) + uy * aside, to[1] - uy * (short + length) - ux * aside];
  const shaft = [...turns.slice(0, -1), back(ARROW_HEAD * 0.8)].join(" ");
  const head = [back(0), back(ARROW_HEAD, ARROW_HEAD * 0.6), back(ARROW_HEAD, -ARROW_HEAD * 0.6)].join(" ");
  return shape(
    "g",
    { class: `arrow ${look}` },
    shape("polyline", { points: shaft, class: "casing" }),
    shape("polygon", { points: head }),
    shape("polyline", { points: shaft }),
  );
}
