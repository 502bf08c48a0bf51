// Showing the screen that the address asks for, and keeping it up to date.

import { get, post, Refusal } from "./api.js";
import { listenForFiles, pickFiles, receive, tell } from "./arrivals.js";
import { clearError, errorBox, fill, offerActions, showDialog, showError } from "./dom.js";
import { go, known, sheet, showWatch } from "./frame.js";
import { homeScreen } from "./home.js";
import { forgetKeys, identityScreen, unlockScreen } from "./identity.js";
import { fetchMail, mailScreen, setUpMail } from "./mail.js";
import { matchScreen } from "./match.js";

/** @typedef {import("./frame.js").Screen} Screen */

const PULSE = 1500;

/** @type {Record<string, (subject: string) => Screen | Promise<Screen>>} */
const SCREENS = {
  audit: async (name) => (await import("./audit.js")).auditScreen(name),
  editor: async (name) => (await import("./editor/editor.js")).editorScreen(name),
  games: async (id) => (await import("./games.js")).gamesScreen(id),
  identity: identityScreen,
  invitation: async (id) => (await import("./invitation.js")).invitationScreen(id),
  invite: async (project) => (await import("./invite.js")).inviteScreen(project),
  "invite-to": async (game) => (await import("./invite.js")).inviteScreen("", game),
  mail: mailScreen,
  match: matchScreen,
  practice: async (name) => (await import("./board/practice.js")).practiceScreen(name),
  standings: async () => (await import("./standings.js")).standingsScreen(),
};

/** @type {Screen | undefined} */
let screen;
let asked = 0;
let isLocked = true;
/** How much news this tab has heard. @type {number | null} */
let heard = null;
let stamps = "";

async function show() {
  const turn = ++asked;
  clearError();
  document.body.ariaBusy = "true";
  const next = await build().catch((error) => sheet("That cannot be shown", errorBox(error)));
  if (turn !== asked) return next.close?.();
  document.body.ariaBusy = null;
  screen?.close?.();
  screen = next;
  document.title = `${next.title} – pbem`;
  fill(/** @type {HTMLElement} */ (document.getElementById("screen")), next.parts);
  await next.shown?.();
}

async function build() {
  const { me, locked, error } = await get("/identity");
  [known.me, isLocked] = [me, locked];
  if (error) showError(new Refusal(error));
  if (locked) return unlockScreen();
  const [, name = "", subject = ""] = location.hash.split("/");
  return (Object.hasOwn(SCREENS, name) ? SCREENS[name] : homeScreen)(decodeURIComponent(subject));
}

/** Learn what the mail, a command or another tab has changed. */
async function takePulse() {
  const pulse = await post("/pulse", { heard });
  const hasChanged = stamps !== JSON.stringify(pulse.stamps) || pulse.news.length > 0;
  [heard, stamps] = [pulse.heard, JSON.stringify(pulse.stamps)];
  showWatch(pulse.mail);
  tell(pulse.news);
  if (pulse.files.length) await receive(pulse.files);
  else if (hasChanged) await screen?.refresh?.();
}

async function keepUp() {
  /** It is shown once, so that it can be closed to copy what was typed. @type {HTMLDialogElement | undefined} */
  let stopped;
  for (;;) {
    try {
      if (!isLocked) await takePulse();
      stopped?.close();
      stopped = undefined;
    } catch (error) {
      if (error instanceof Refusal && error.reason === "stopped") stopped ??= showDialog("pbem has stopped", errorBox(error));
      else showError(error);
    }
    await new Promise((wake) => setTimeout(wake, PULSE));
  }
}

offerActions({
  CREATE_IDENTITY: () => go("#/identity"),
  RESTORE_IDENTITY: () => go("#/identity"),
  SHOW_FINGERPRINTS: () => go("#/identity"),
  FORGET_KEYS: forgetKeys,
  INVITE: () => go("#/invite"),
  STATUS: () => go("#/"),
  RECEIVE: pickFiles,
  ACCEPT: pickFiles,
  SYNC: () => fetchMail(),
  SET_UP_MAIL: setUpMail,
});
listenForFiles(() => screen);
addEventListener("hashchange", () => show().catch(showError));
addEventListener("go", (event) => show().catch(showError).then(/** @type {CustomEvent} */ (event).detail));
await show().catch(showError);
keepUp();
