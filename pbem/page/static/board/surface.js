// The map view in a game's own terms: places, units and events, in place of points and pictures.

import { arrow, distance, label, line, polygon, region, ring } from "../mapview/shapes.js";
import { MapView } from "../mapview/view.js";

/**
 * @typedef {import("./records.js").Point} Point
 * @typedef {import("./records.js").Token} Token
 * @typedef {import("./records.js").Happening} Happening
 */

/** The kinds of event whose path is a way that units went. */
export const MOVES = ["move", "retreat", "advance"];
const DECLARATIONS = ["declare", "attack"];
/** How far from a counter's centre an arrow stops, and the radius of a ring round it. */
const CLEARANCE = 30;
const RING = 54;
const SMALLEST_LEGIBLE = 0.55;
const SMALLEST_WHOLE = 0.48;

export class Surface {
  /** @type {Token[]} */
  tokens = [];
  #source;
  #hexes;

  /**
   * @param {Element} parent
   * @param {import("./records.js").Layout} layout
   * @param {import("./source.js").Source} source
   */
  constructor(parent, layout, source) {
    this.layout = layout;
    this.#source = source;
    this.#hexes = Object.entries(layout.centres);
    this.isTabletop = layout.pixels_per_inch > 0;
    const tiles = layout.tiles.map(({ name, at, size }) => ({ href: source.tile(layout.key, name), at, width: size[0], height: size[1] }));
    const prepare = async (/** @type {import("../mapview/view.js").Tile[]} */ seen) => {
      const undrawn = layout.tiles.filter((tile, index) => !tile.is_drawn && seen.includes(tiles[index]));
      if (undrawn.length) await source.paint(undrawn.map((tile) => tile.name));
    };
    this.view = new MapView(parent, { size: layout.size, tiles, prepare, isTabletop: this.isTabletop });
  }

  // Places

  /**
   * @param {string} name A place or a unit.
   * @returns {Point | undefined} Nothing, if it is off the map.
   */
  locate(name) {
    const { centres, field, pixels_per_inch: inch } = this.layout;
    if (Object.hasOwn(centres, name)) return centres[name];
    const inches = this.isTabletop && /^(-?[\d.]+), ?(-?[\d.]+)$/.exec(name);
    if (inches) return [field[0] + Number(inches[1]) * inch, field[1] + Number(inches[2]) * inch];
    const place = this.token(name)?.place;
    return place && place !== name ? this.locate(place) : undefined;
  }

  /** @param {string[]} names */
  points(names) {
    return names.map((name) => this.locate(name)).filter((point) => point !== undefined);
  }

  /**
   * The hex, or on a tabletop the nearest quarter of an inch. In the margins there is none.
   * @param {Point} point
   */
  placeAt(point) {
    const { corners, field, pixels_per_inch: inch } = this.layout;
    if (this.isTabletop) {
      const [x, y] = point.map((at, axis) => Math.min(Math.max(at, field[axis]), field[axis + 2]));
      return distance([x, y], point) > inch ? "" : [x, y].map((at, axis) => Math.round(((at - field[axis]) / inch) * 4) / 4).join();
    }
    let [nearest, least] = ["", Math.hypot(...corners[0])];
    for (const [hex, centre] of this.#hexes) {
      const gap = Math.abs(centre[0] - point[0]) < least ? distance(centre, point) : least;
      if (gap < least) [nearest, least] = [hex, gap];
    }
    return nearest;
  }

  /**
   * The next hex or inch in a direction. Where hexes zigzag, it keeps to one lane of them.
   * @param {Point} from
   * @param {number} dx
   * @param {number} dy
   * @returns {Point}
   */
  step(from, dx, dy) {
    const here = this.locate(this.placeAt(from)) ?? from;
    const length = this.layout.pixels_per_inch || Math.hypot(...this.layout.corners[0]) * 1.5;
    const lane = Math.round((dx ? here[0] - this.layout.field[0] : here[1] - this.layout.field[1]) / length + 0.3);
    const aside = this.isTabletop ? 0 : (length / 4) * (lane % 2 ? 1 : -1);
    return this.locate(this.placeAt([here[0] + dx * length + Math.abs(dy) * aside, here[1] + dy * length + Math.abs(dx) * aside])) ?? here;
  }

  /** @param {string[]} names Places or units. A tabletop is shown whole, and so is a map that is then legible. */
  lookAt(names) {
    const [left, top, right, bottom] = this.layout.field;
    const { camera } = this.view;
    camera.lookAt([[left, top], [right, bottom]]);
    if (!this.isTabletop && camera.scale < SMALLEST_WHOLE) camera.lookAt(this.points(names), SMALLEST_LEGIBLE);
  }

  // Counters

  /** @param {string} unit */
  token(unit) {
    return this.tokens.find((token) => token.unit && token.unit === unit);
  }

  /** @param {string} place */
  unitsAt(place) {
    return this.tokens.filter((token) => token.unit && token.place === place);
  }

  /**
   * @param {Token[]} tokens
   * @param {(unit: string) => string} [lookOf] Classes for a unit.
   */
  show(tokens, lookOf = () => "") {
    this.tokens = tokens;
    const picture = (/** @type {string} */ name) => this.#source.picture(name);
    this.view.stacks.show(tokens.flatMap(({ key, name, place, sprite, unit, facing, tags, is_secret }) => {
      const at = this.locate(place);
      const look = unit ? lookOf(unit) : is_secret ? "marker secret" : "marker";
      return at ? { key, name, at, facing, look, caption: this.isTabletop ? unit : "", picture: picture(sprite), tags: tags.map(picture) } : [];
    }));
  }

  // Shapes

  /**
   * @param {string[]} names Hexes, or on a tabletop points or units.
   * @param {string} look
   */
  spots(names, look) {
    const points = this.points([...new Set(names)]);
    return this.isTabletop ? points.map((point) => ring(point, RING, `spot ${look}`)) : [region(points, this.layout.corners, look)];
  }

  /**
   * @param {import("./records.js").Area} area
   * @param {string} look
   */
  area({ kind, name, hexes, outline, centre, radius }, look) {
    const middle = this.locate(centre);
    const reach = radius * this.layout.pixels_per_inch;
    if (middle && reach) return [ring(middle, reach, `zone ${look}`), label([middle[0], middle[1] - reach], name), label([middle[0], middle[1] + reach], name)];
    const corners = this.points(outline);
    if (!corners.length) return this.spots(hexes, look);
    const [x, y] = corners.reduce((first, it) => (it[0] + it[1] < first[0] + first[1] ? it : first));
    const caption = kind === "proposal" ? label(corners[0], name, "inches") : label([x + CLEARANCE, y + CLEARANCE * 1.5], name, "zone-name");
    return [polygon(corners, `zone ${look}`), caption];
  }

  /** @param {import("./records.js").Sight} sight */
  sight({ start, end, is_clear }) {
    const [from, to] = this.points([start, end]);
    return line(from, to, is_clear ? "sight" : "sight blocked");
  }

  /**
   * @param {string[]} path
   * @param {string} [look]
   */
  trail(path, look = "") {
    return arrow(this.points(path), look, CLEARANCE / 2);
  }

  /**
   * An arrow from each place that has some of the units.
   * @param {string[]} from Units or places.
   * @param {string} target
   */
  attack(from, target) {
    const to = this.locate(target);
    if (!to) return [];
    const starts = new Map(this.points(from).map((point) => [`${point}`, point]));
    const arrows = [...starts.values()].filter((start) => distance(start, to) > 0).map((start) => {
      const share = CLEARANCE / 1.5 / distance(start, to);
      return arrow([[start[0] + (to[0] - start[0]) * share, start[1] + (to[1] - start[1]) * share], to], "attack", CLEARANCE / 1.5);
    });
    return [ring(to, RING, "spot"), ...arrows];
  }

  /**
   * The paths and attacks of some events.
   * @param {Happening[]} events
   * @param {string} [look] For paths that are past. Only the attacks that still wait for dice go with them.
   */
  happenings(events, look) {
    const moves = events.filter(({ kind }) => MOVES.includes(kind));
    const unrolled = look ? events.slice(events.findLastIndex(({ dice }) => dice) + 1).filter(({ kind }) => DECLARATIONS.includes(kind)) : events;
    const deeds = unrolled.filter(({ kind, path }) => path?.length && !MOVES.includes(kind) && kind !== "place");
    this.view.draw("trails", moves.map(({ path = [] }) => this.trail(path, look)));
    this.view.draw("attacks", deeds.flatMap(({ units = [], path = [] }) => this.attack(units, path[path.length - 1])));
  }

  /** @param {Happening[]} events Their units are already shown where they ended. */
  slide(events) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const { kind, units = [], path = [] } of events) {
      const points = this.points(path);
      if (MOVES.includes(kind) && points.length > 1) this.view.stacks.slide(units, points, Math.min(450, 110 * points.length));
    }
  }
}
