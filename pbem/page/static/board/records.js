// The records of `pbem.app.board`, as they arrive.

/**
 * @typedef {import("../mapview/shapes.js").Point} Point
 * @typedef {{kind: string, text: string, side?: string, units?: string[], path?: string[], dice?: number[],
 *   declared?: boolean, column?: string, result?: string}} Happening
 * @typedef {{key: string, name: string, place: string, sprite: string, unit: string, side: string, facing: number,
 *   tags: string[], is_secret: boolean}} Token
 * @typedef {{result: string, percent: number, meaning: string}} Likelihood
 * @typedef {{column: string, caption: string, reasons: string[], stages: Likelihood[], outcomes: Likelihood[],
 *   notes: string[]}} Odds
 * @typedef {{order: string, label: string, verb: string, note: string, units: string[], path: string[],
 *   cost: number | null, target: string, odds: Odds | null, has_details: boolean}} Offer
 * @typedef {{why: string, rule: string, summary: string}} Refusal
 * @typedef {{name: string, values: string[], kind: "choice" | "target" | "place" | "facing", separator: string}} Detail
 * @typedef {{offers: Offer[], refusal: Refusal | null, helpers: string[], units: string[], details: Detail[]}} Offers
 * @typedef {{start: string, end: string, is_clear: boolean, note: string}} Sight
 * @typedef {{kind: string, name: string, side: string, units: string[], hexes: string[], outline: string[],
 *   centre: string, radius: number}} Area
 * @typedef {{kind: string, name: string, effect: string}} Feature
 * @typedef {{title: string, corner: string, columns: string[], notes?: string,
 *   rows: Record<string, {text: string, provenance?: string}[]>}} Chart
 * @typedef {{heading: string, events: Happening[], changed: Token[], gone: string[]}} Frame
 * @typedef {{frames: Frame[], verified: string}} Recording
 */

/**
 * @typedef {object} Layout
 * @property {string} key
 * @property {Point} size
 * @property {[number, number, number, number]} field
 * @property {{name: string, at: Point, size: Point, is_drawn: boolean}[]} tiles
 * @property {Record<string, Point>} centres
 * @property {Point[]} corners
 * @property {number} pixels_per_inch
 * @property {string} notice
 */

/**
 * @typedef {object} Setting
 * @property {string} title
 * @property {string} game
 * @property {string} about
 * @property {Layout} layout
 * @property {Record<string, string>} boxes
 * @property {Record<string, string>} sides
 * @property {Chart[]} charts
 * @property {Record<string, string>} help
 * @property {string[]} remark_verbs
 * @property {import("../rules.js").Rule[]} rules
 */

/**
 * @typedef {object} View
 * @property {string} layout_key
 * @property {string} side
 * @property {string} heading
 * @property {"orders" | "roll" | "send" | "opponent" | "over"} waiting
 * @property {string} prompt
 * @property {Token[]} tokens
 * @property {Record<string, string>} facts
 * @property {Record<string, number>} bag
 * @property {Record<string, string>} sealed
 * @property {Offer[]} offers
 * @property {string[]} ready
 * @property {boolean} takes_outlines
 * @property {{kind: string, place: string, units: string[]} | null} choice
 * @property {{name: string, help: string, value: string, orders: Record<string, string>}[]} standing
 * @property {string[]} orders
 * @property {Happening[]} recent
 * @property {{title: string, comment: string}[]} chapters
 * @property {number} first_news
 */

export {};
