// A match: whose move it is, Roll, Send and disputes, above its board or its desk.

import { change, download, get, matchPath } from "./api.js";
import { disputePanel, offerConfirmation, offerProposal, offerRefusal, offerResignation } from "./disputes.js";
import { button, el, errorBox, fill, nextStep, offerActions, showDialog, showError } from "./dom.js";
import { brand, go, known } from "./frame.js";
import { compareFingerprints } from "./identity.js";
import { offerResend, send, showDice } from "./sending.js";
import { offerReminder, showTime, timeWarning } from "./time.js";
import { ending, moment, whoseMove } from "./words.js";

/** @typedef {import("./api.js").Match} Match */

/**
 * @param {string} name
 * @returns {Promise<import("./frame.js").Screen>}
 */
export async function matchScreen(name) {
  return new MatchScreen(await get(matchPath({ name })));
}

/**
 * The next step, without what makes no sense here: the options are in view, and there may be no mail to fetch.
 * @param {Match} match
 */
function wantedOf(match) {
  const clauses = match.next.filter(({ action }) => action !== "OPTIONS" && (action !== "SYNC" || known.mail || !match.live));
  return clauses.map((clause) => (clause === clauses.at(-1) ? { ...clause, words: clause.words.replace(/[,;]$/, ".") } : clause));
}

class MatchScreen {
  #match;
  #bar = el("header", { class: "bar" });
  #step = el("div", { role: "status" });
  #remark = el("input", { "aria-label": "A remark to go with your turn", placeholder: "A remark to go with your turn", maxlength: 4000 });
  #dispute = el("div", { class: "dispute" });
  #main = el("main");
  /** @type {{update: (match: Match) => unknown, close?: () => void} | undefined} */
  #table;
  /** One refresh at a time, so that an older answer never follows a newer. */
  #refreshing = Promise.resolve();
  #closing = new AbortController();

  /** @param {Match} match */
  constructor(match) {
    this.#match = match;
    this.title = match.title;
    this.parts = [this.#bar, el("div", { class: "strip" }, this.#step, this.#remark), this.#dispute, this.#main];
    this.#remark.value = localStorage.getItem(`remark ${match.name}`) ?? "";
    this.#remark.addEventListener("input", () => localStorage.setItem(`remark ${match.name}`, this.#remark.value));
  }

  shown() {
    const { signal } = this.#closing;
    signal.addEventListener("abort", offerActions(this.#actions()));
    addEventListener("arrival", () => this.refresh().catch(showError), { signal });
    this.#draw();
    this.#refreshing = this.#layTable().catch((error) => fill(this.#main, errorBox(error)));
  }

  close() {
    this.#closing.abort();
    this.#table?.close?.();
  }

  refresh = () => this.#reload(true);

  /** @param {boolean} withTable False for a change that the board has made, and so knows of. */
  #reload(withTable) {
    const reload = async () => {
      const [old, match] = [this.#match, await get(matchPath(this.#match))];
      if (this.#closing.signal.aborted || JSON.stringify(old) === JSON.stringify(match)) return;
      this.#match = match;
      this.#draw();
      if (withTable) await this.#table?.update(match);
    };
    this.#refreshing = this.#refreshing.then(reload, reload);
    return this.#refreshing;
  }

  /** @param {File[]} files */
  async takeLog(files) {
    const { playLogs } = await import("./desk/vassal.js");
    return playLogs(this.#match, files).finally(this.refresh);
  }

  async #layTable() {
    if (this.#isAtDesk()) {
      const { Desk } = await import("./desk/desk.js");
      this.#table = new Desk(this.#main, this.#match, this.refresh);
      this.#draw(); // The desk offers actions of its own.
      await this.#table.update(this.#match);
    } else {
      const { mountBoard } = await import("./board/board.js");
      this.#table = await mountBoard(this.#main, this.#match, () => this.#reload(false).catch(showError));
    }
  }

  #isAtDesk() {
    return this.#match.medium !== "checked" || sessionStorage.getItem(`desk ${this.#match.name}`) === "true";
  }

  #switchTable() {
    sessionStorage.setItem(`desk ${this.#match.name}`, String(!this.#isAtDesk()));
    return go();
  }

  #draw() {
    const match = this.#match;
    const side = match.side_names[match.side];
    const focused = this.#bar.contains(document.activeElement) && document.activeElement?.id;
    const canRoll = match.to_move === "me" && match.needs_dice && match.keeper !== null;
    const hasFiles = match.outbox > 0 || match.closing_due;
    const canSend = hasFiles || match.to_move === "me";
    const isReady = hasFiles || (!canRoll && (match.ready_to_send || (match.medium !== "checked" && match.draft_orders + match.unsent_draws > 0)));
    fill(
      this.#bar,
      brand(),
      el("div", { class: "heading" }, el("h1", {}, match.title), el("small", {}, `${match.scenario_title} · ${side ?? "You"} against ${match.opponent.name}`)),
      el("strong", { class: "moment" }, match.over || !match.accepted ? "" : moment(match)),
      whoseMove(match),
      canRoll && button("Roll", () => this.#roll(), { id: "roll", class: "primary", title: "Your orders so far become final" }),
      button("Send", () => this.#send({}), { id: "send", class: isReady && "primary", disabled: !canSend }),
      el("button", { id: "more", popovertarget: "menu" }, "More ▾"),
      this.#menu(),
    );
    if (focused) document.getElementById(focused)?.focus();
    const result = match.over && el("strong", {}, `${ending(match)} `);
    const unverified = match.accepted && !match.verified && !match.over;
    const wanted = el("span", {}, result, timeWarning(match), " ", nextStep(wantedOf(match)));
    fill(this.#step, wanted, unverified && button("Keys not verified", compareFingerprints, { class: "link aside" }));
    this.#remark.hidden = match.to_move !== "me";
    fill(this.#dispute, disputePanel(match, this.refresh));
  }

  #menu() {
    const match = this.#match;
    const inPlay = match.accepted && !match.over;
    const items = [
      match.medium === "checked" && button(this.#isAtDesk() ? "Play on the map here" : "Play in VASSAL", () => this.#switchTable()),
      match.medium !== "words" && match.accepted && button("Save the position", () => this.#offerFiles()),
      button("Send again", () => offerResend(match)),
      match.accepted && button("Compare fingerprints", compareFingerprints),
      match.time && button("Time used", () => showTime(match, () => offerProposal(match, this.refresh, "pause"))),
      match.to_move === "opponent" && button("Remind them", () => offerReminder(match)),
      match.accepted && button("Audit the match", () => this.#audit()),
      inPlay && button("Propose a change", () => offerProposal(match, this.refresh)),
      inPlay && !match.dispute.offered.length && button("Dispute their turn", () => offerRefusal(match, this.refresh)),
      inPlay && button("Resign", () => offerResignation(match, this.refresh)),
    ];
    const menu = el("div", { id: "menu", popover: "auto" }, items);
    menu.addEventListener("click", () => menu.hidePopover(), { capture: true });
    return menu;
  }

  /** @returns {import("./dom.js").Actions} */
  #actions() {
    const path = matchPath(this.#match);
    return {
      SEND: () => this.#send({}),
      SEND_NOW: () => this.#send({ now: true }),
      SEND_BY_HAND: () => this.#send({ by_hand: true }),
      SEND_BY_LINKS: () => this.#send({ by_links: true }),
      ROLL: () => this.#roll(),
      REMIND: () => offerReminder(this.#match),
      TRUST: compareFingerprints,
      REFUSE: () => offerRefusal(this.#match, this.refresh),
      PROPOSE: (subject) => offerProposal(this.#match, this.refresh, subject),
      LIST_PROPOSALS: () => offerProposal(this.#match, this.refresh),
      CONFIRM: () => offerConfirmation(this.#match, this.refresh, false),
      FORCE_CONFIRM: () => offerConfirmation(this.#match, this.refresh, true),
      AUDIT: () => this.#audit(),
      EXPORT_RECORD: () => download(`${path}/record`),
      EXPORT_REPORT: () => download(`${path}/report`),
    };
  }

  /** @param {Parameters<typeof send>[1]} how */
  #send(how) {
    return this.#acting(async () => {
      const { signed } = await send(this.#match, { ...how, comment: this.#remark.value });
      if (!signed) return;
      this.#remark.value = "";
      localStorage.removeItem(`remark ${this.#match.name}`);
    });
  }

  #roll() {
    return this.#acting(async () => showDice((await change(this.#match, "/roll")).events));
  }

  /**
   * A refusal may have changed the match too, as when orders are signed and their dice do not come.
   * @param {() => Promise<void>} work
   */
  async #acting(work) {
    await this.#refreshing.catch(() => {});
    await work().finally(() => this.refresh());
  }

  #offerFiles() {
    const saving = (/** @type {string} */ label, /** @type {string} */ kind) => button(label, () => download(`${matchPath(this.#match)}/files/${kind}`));
    const isDrawn = this.#match.medium !== "module";
    const files = [saving("A saved game for VASSAL", "position"), isDrawn && saving("Its VASSAL module", "module"), isDrawn && saving("A picture", "picture")];
    showDialog("Save the position", el("p", {}, "Each has the orders of your turn so far."), el("div", { class: "row" }, files));
  }

  #audit() {
    return go(`#/audit/${encodeURIComponent(this.#match.name)}`);
  }
}
