// How the page words a match's state and its events.

import { count, el } from "./dom.js";

/**
 * @typedef {import("./api.js").Match} Match
 * @typedef {import("./api.js").GameEvent} GameEvent
 */

const SPANS = /** @type {const} */ ([["day", 86_400], ["hour", 3600], ["minute", 60]]);
const MOST_DICE_DRAWN = 12;

/**
 * Where no rules are checked, the phase only says who is to move, and the turn counts those moves.
 * @param {Match} match
 */
export function moment({ turn, phase }) {
  const counted = phase.endsWith(" to move") ? "Move" : "Game turn";
  const when = /^\d/.test(turn) ? `${counted} ${turn}` : turn;
  return phase.includes(when) ? phase : [when, phase].filter(Boolean).join(", ");
}

/**
 * Whether the match waits for the player, if only to send or to answer something.
 * @param {Match} match
 */
export function needsMe(match) {
  const asks = match.next.some(({ action }) => action === "AGREE" || action === "PROPOSE" || action === "CONFIRM") || match.next[0]?.action === "REFUSE";
  const waits = match.next[0]?.words.startsWith("wait");
  return match.outbox > 0 || match.closing_due || asks || (match.to_move === "me" && !waits);
}

/** @param {Match} match */
export function whoseMove(match) {
  const [kind, text] = standing(match);
  return el("span", { class: `badge ${kind}` }, text);
}

/** @param {Match} match */
function standing(match) {
  if (match.outbox || match.closing_due) return ["mine", "Not sent yet"];
  if (match.over) return ["over", { me: "You won", opponent: "You lost", nobody: "Drawn" }[match.winner ?? "nobody"]];
  if (!match.accepted) return ["theirs", "Invited"];
  if (needsMe(match)) return ["mine", match.to_move === "me" ? "Your move" : "Needs you"];
  return ["theirs", "Their move"];
}

/** @param {number | null} since Seconds since 1970. */
export function howLong(since) {
  if (!since) return "";
  const seconds = Date.now() / 1000 - since;
  const span = SPANS.find(([, length]) => seconds >= length);
  return span ? `for ${count(Math.floor(seconds / span[1]), span[0])}` : "just now";
}

/** @param {GameEvent[]} events */
export function eventList(events) {
  return el("ul", { class: "events" }, events.map(eventLine));
}

/** @param {GameEvent} event */
function eventLine({ kind, text, dice = [], declared }) {
  const drawn = dice.length > MOST_DICE_DRAWN ? [] : dice.map((face) => el("span", { class: "pip", "aria-hidden": "true" }, String(face)));
  return el("li", { "data-kind": kind }, drawn, text, declared && el("small", { class: "quiet" }, " (declared, not checked)"));
}

/**
 * How a finished match ended, and whose word that rests on.
 * @param {Match} match
 */
export function ending({ result, claimed_by, provisional, opponent }) {
  const claim = claimed_by && `Claimed by ${claimed_by === "me" ? "you" : opponent.name}, and not final.`;
  const doubts = [claim, provisional && "Provisional: sealed values were never opened."].filter(Boolean);
  return `${result} ${doubts.join(" ") || "The result is final."}`;
}
