// Which part of the board is in view. Panning only slides a finished layer, and so redraws nothing.

/** @typedef {import("./shapes.js").Point} Point */

const NEAREST = 1.6;
const CLOSE_UP = 0.8;
/** What is left clear round whatever is looked at, for the buttons that lie over the map. In pixels of the screen. */
const MARGIN = 52;
/** How far past its edge the board can be dragged, in pixels of the screen. */
const SLACK = 60;

export class Camera {
  /** Called whenever another part comes into view. */
  onmove = () => {};
  #x = 0;
  #y = 0;
  #scale = CLOSE_UP;
  #frame;
  #slider;
  #sheet;
  #size;

  /**
   * @param {HTMLElement} frame
   * @param {HTMLElement} slider
   * @param {SVGElement} sheet
   * @param {Point} size
   */
  constructor(frame, slider, sheet, size) {
    this.#frame = frame;
    this.#slider = slider;
    this.#sheet = sheet;
    this.#size = size;
    new ResizeObserver(() => this.pan(0, 0)).observe(frame);
  }

  /** @returns {Point} */
  get centre() {
    return this.#fromFrame(this.#frame.clientWidth / 2, this.#frame.clientHeight / 2);
  }

  get scale() {
    return this.#scale;
  }

  /** The top left and bottom right corners of what is in view. */
  get corners() {
    return [this.#fromFrame(0, 0), this.#fromFrame(this.#frame.clientWidth, this.#frame.clientHeight)];
  }

  /** @param {{clientX: number, clientY: number}} event */
  under({ clientX, clientY }) {
    const { left, top } = this.#frame.getBoundingClientRect();
    return this.#fromFrame(clientX - left, clientY - top);
  }

  /**
   * @param {number} dx In pixels of the screen.
   * @param {number} dy
   */
  pan(dx, dy) {
    const kept = (/** @type {number} */ at, /** @type {number} */ length, /** @type {number} */ room) => {
      const spare = room - length * this.#scale;
      return Math.min(Math.max(0, spare) + SLACK, Math.max(Math.min(0, spare) - SLACK, at));
    };
    this.#x = kept(this.#x + dx, this.#size[0], this.#frame.clientWidth);
    this.#y = kept(this.#y + dy, this.#size[1], this.#frame.clientHeight);
    this.#slider.style.transform = `translate(${Math.round(this.#x)}px, ${Math.round(this.#y)}px)`;
    this.onmove();
  }

  /**
   * @param {number} factor
   * @param {Point} [about] It stays where it is.
   */
  zoom(factor, [x, y] = this.centre) {
    const before = this.#scale;
    this.#scale = Math.min(NEAREST, Math.max(this.#fit(...this.#size), before * factor));
    this.#sheet.style.width = `${this.#size[0] * this.#scale}px`;
    this.#sheet.style.height = `${this.#size[1] * this.#scale}px`;
    this.pan(x * (before - this.#scale), y * (before - this.#scale));
  }

  /**
   * Show all of these, or if they do not fit at the `furthest` scale, the thickest part of them.
   * @param {Point[]} points
   * @param {number} [furthest]
   * @returns {void}
   */
  lookAt(points, furthest = 0) {
    if (!points.length) return this.lookAt([[0, 0], this.#size]);
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => span(points, axis));
    const fit = this.#fit(right - left, bottom - top);
    this.zoom(Math.min(CLOSE_UP, Math.max(fit, furthest)) / this.#scale);
    this.#centreOn(fit < furthest ? this.#thickest(points) : points);
  }

  /**
   * Bring these into view, if they are not, with no change of scale.
   * @param {Point[]} points
   */
  reveal(points) {
    if (!points.every((point) => this.shows(point))) this.#centreOn(this.#thickest(points));
  }

  /** @param {Point} point */
  shows(point) {
    return isNear(point, this.centre, this.#reach);
  }

  /** @param {Point[]} points */
  #thickest(points) {
    const sample = points.filter((_, index) => index % Math.ceil(points.length / 100) === 0);
    const reach = this.#reach;
    const crowds = sample.map((centre) => points.filter((point) => isNear(point, centre, reach)));
    return crowds.reduce((most, crowd) => (crowd.length > most.length ? crowd : most), points.slice(0, 1));
  }

  /** How far from the centre, along each axis, a point is still well in view. */
  get #reach() {
    return [this.#frame.clientWidth, this.#frame.clientHeight].map((length) => (length / 2 - MARGIN + 1) / this.#scale);
  }

  /** @param {Point[]} points */
  #centreOn(points) {
    const [dx, dy] = this.centre.map((now, axis) => {
      const [low, high] = span(points, axis);
      return (now - (low + high) / 2) * this.#scale;
    });
    this.pan(dx, dy);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #fit(width, height) {
    return Math.max(0, Math.min((this.#frame.clientWidth - 2 * MARGIN) / width, (this.#frame.clientHeight - 2 * MARGIN) / height)) || CLOSE_UP;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Point}
   */
  #fromFrame(x, y) {
    return [(x - this.#x) / this.#scale, (y - this.#y) / this.#scale];
  }
}

/**
 * @param {Point} point
 * @param {Point} centre
 * @param {number[]} reach
 */
function isNear(point, centre, reach) {
  return Math.abs(point[0] - centre[0]) <= reach[0] && Math.abs(point[1] - centre[1]) <= reach[1];
}

/**
 * @param {Point[]} points
 * @param {number} axis
 */
function span(points, axis) {
  const values = points.map((point) => point[axis]);
  return [Math.min(...values), Math.max(...values)];
}
