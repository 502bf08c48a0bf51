// Calls to pbem. Every address is relative, and so carries the token that is the page's own path.

/**
 * @typedef {{words: string, action: string | null, subject: string}} Clause
 * @typedef {{reason: string, message: string, next: Clause[]}} Fault
 * @typedef {{kind: string, text: string, side?: string, units?: string[], path?: string[], dice?: number[],
 *   declared?: boolean, column?: string, result?: string}} GameEvent
 */

/**
 * @typedef {object} Match
 * @property {string} name
 * @property {string} version Changes with the chain, the notes and the draft.
 * @property {"checked" | "module" | "pack" | "words"} medium
 * @property {string} game
 * @property {string} title
 * @property {string} scenario_title
 * @property {string} side
 * @property {Record<string, string>} side_names
 * @property {{name: string, email: string, fingerprint: string}} opponent
 * @property {boolean} verified
 * @property {boolean} accepted
 * @property {boolean} live
 * @property {"me" | "opponent" | "nobody"} to_move
 * @property {number | null} since
 * @property {number} sequence
 * @property {string} turn
 * @property {string} phase
 * @property {string} prompt
 * @property {boolean} over
 * @property {"me" | "opponent" | "nobody" | null} winner
 * @property {string | null} result
 * @property {boolean} provisional
 * @property {boolean} final
 * @property {"me" | "opponent" | null} claimed_by
 * @property {boolean} closing_due
 * @property {{name: string, email: string, fingerprint: string} | null} referee
 * @property {number} draft_orders
 * @property {boolean} ready_to_send
 * @property {boolean} needs_dice
 * @property {number} outbox
 * @property {number} unsent_draws
 * @property {string | null} keeper
 * @property {{warning: string, rows: [heading: string, text: string][]} | null} time
 * @property {Clause[]} next
 * @property {Dispute} dispute
 */

/**
 * @typedef {{id: string, change: string, summary: string, details: string[], comment: string, bar: string}} Offer
 * @typedef {object} Dispute
 * @property {Offer[]} offered
 * @property {{summary: string, reason: string, details: string[]} | null} ruling
 * @property {string[]} proposed
 * @property {string} objection
 * @property {string} refusal
 */

/** Something was refused, and nothing was changed. */
export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor({ reason, message, next }) {
    super(message);
    this.reason = reason;
    this.next = next;
  }
}

/**
 * The address of a route, for a picture or a download.
 * @param {string} path Such as `/matches`.
 * @param {Record<string, string | number>} [query]
 */
export function url(path, query = {}) {
  const search = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]));
  return search.size ? `api${path}?${search}` : `api${path}`;
}

/** @param {{name: string}} match */
export function matchPath(match) {
  return `/matches/${encodeURIComponent(match.name)}`;
}

/**
 * @param {string} path
 * @param {Record<string, string | number>} [query]
 */
export function get(path, query) {
  return call(url(path, query), {});
}

/**
 * @param {string} path
 * @param {unknown} [body]
 * @param {Record<string, string | number>} [query]
 */
export function post(path, body = {}, query) {
  const headers = { "Content-Type": "application/json" };
  return call(url(path, query), { method: "POST", headers, body: JSON.stringify(body) });
}

/**
 * Change a match, unless it is no longer as the player saw it.
 * @param {Match} match
 * @param {string} path Such as `/send`.
 * @param {unknown} [body]
 */
export function change(match, path, body) {
  return post(matchPath(match) + path, body, { seen: match.version });
}

/**
 * @param {File} file
 * @returns {Promise<string>} What later calls know it by.
 */
export function upload(file) {
  return call(url("/uploads", { name: file.name }), { method: "POST", body: file });
}

/**
 * Have the browser save what a route gives.
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export async function download(path, query) {
  const response = await ask(url(path, query), {});
  const name = response.headers.get("Content-Disposition")?.split("''")[1] ?? "pbem";
  save(await response.blob(), decodeURIComponent(name));
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} address
 * @param {RequestInit} request
 * @returns {Promise<any>}
 */
async function call(address, request) {
  return (await ask(address, request)).json();
}

/**
 * @param {string} address
 * @param {RequestInit} request
 */
async function ask(address, request) {
  const response = await fetch(address, request).catch(() => null);
  if (response?.ok) return response;
  const answer = await response?.json().catch(() => null);
  const words = "Start pbem again, which opens a new page. Your matches and orders are saved.";
  const stopped = { reason: "stopped", message: "pbem does not answer.", next: [{ words, action: null, subject: "" }] };
  throw new Refusal(answer?.error ?? stopped);
}
