// Turns that are dropped, pasted or fetched, and saying what was verified.

import { post, Refusal, upload } from "./api.js";
import { el, errorBox, showError, showNotice } from "./dom.js";
import { chooseFiles } from "./forms.js";
import { go, matchAddress } from "./frame.js";

/**
 * @typedef {{summary: string, match?: string | null, invitation?: string, checked?: string[], comment?: string,
 *   error?: import("./api.js").Fault | null}} News
 */

const MOST_TOLD = 2;
const READING_SECONDS = 12;
const VASSAL_FILE = /\.(vlog|vsav)$/i;

/** @param {() => import("./frame.js").Screen | undefined} screen */
export function listenForFiles(screen) {
  const take = async (/** @type {File[]} */ files) => {
    const shown = screen();
    if (shown?.takePicture && files[0].type.startsWith("image/")) return shown.takePicture(files[0]);
    const areLogs = files.every((file) => VASSAL_FILE.test(file.name));
    await (areLogs && shown?.takeLog ? shown.takeLog(files) : receiveFiles(files));
  };
  const isForField = (/** @type {Event} */ { target }) => target instanceof HTMLInputElement && target.type === "file";
  const showTarget = (/** @type {boolean} */ shown) => document.body.classList.toggle("dropping", shown);
  let isFromPage = false;
  addEventListener("dragstart", () => (isFromPage = true));
  addEventListener("dragend", () => (isFromPage = false));
  addEventListener("dragover", (event) => {
    const isOurs = !isFromPage && !isForField(event) && event.dataTransfer?.types.some((type) => ["Files", "text/plain"].includes(type));
    showTarget(Boolean(isOurs && event.dataTransfer?.types.includes("Files")));
    if (isOurs) event.preventDefault();
  });
  addEventListener("dragleave", (event) => event.relatedTarget || showTarget(false));
  for (const type of /** @type {const} */ (["drop", "paste"])) {
    addEventListener(type, (event) => {
      showTarget(false);
      const { files, text } = contentsOf(event);
      if (isForField(event) || !(files.length || text)) return;
      event.preventDefault();
      (text ? whileChecking(receive([], text)) : take(files)).catch(showError);
    });
  }
}

/**
 * Text that goes into a field stays there, unless it is a turn.
 * @param {DragEvent | ClipboardEvent} event
 */
function contentsOf(event) {
  const data = "clipboardData" in event ? event.clipboardData : event.dataTransfer;
  const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain").trim() ?? ""];
  const isInField = event.target instanceof Element && event.target.matches("input, textarea");
  if (text.includes("BEGIN PBEM")) return { files: [], text };
  if (isInField && text) return { files: [], text: "" };
  return { files, text: files.length ? "" : text };
}

export function pickFiles() {
  chooseFiles((files) => receiveFiles(files).catch(showError), { multiple: true });
}

/** @param {File[]} files */
function receiveFiles(files) {
  return whileChecking(Promise.all(files.map(upload)).then(receive));
}

/** @param {Promise<void>} work */
function whileChecking(work) {
  const notice = showNotice("Checking…");
  return work.finally(() => notice.remove());
}

/**
 * Take in uploads or pasted text, and go to what they were for.
 * @param {string[]} files
 */
export async function receive(files, text = "") {
  /** @type {News[]} */
  const news = await post("/receive", { files, text });
  const places = new Set(news.map(addressOf).filter(Boolean));
  const [only] = places;
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  if (places.size > 1) await go("#/");
  else if (only && only !== location.hash) await go(only);
  else dispatchEvent(new Event("arrival"));
  tell(news.filter((item) => !(item.invitation && places.size === 1)));
}

/**
 * Every refusal is shown, and stays. Of a heap of sound files, all but the last few are folded away.
 * @param {News[]} news
 */
export function tell(news) {
  const untold = news.filter((item) => !item.error).slice(0, -MOST_TOLD);
  if (untold.length) showNotice(el("details", {}, el("summary", {}, `And before, ${untold.length} more`), untold.map(soundFile)));
  for (const item of news.filter((item) => !untold.includes(item))) {
    const address = addressOf(item);
    const isElsewhere = address !== "" && address !== location.hash;
    const dismiss = () => notice.remove();
    const open = isElsewhere && el("a", { href: address, onclick: dismiss }, item.invitation ? "Read its terms" : "Open the match");
    const content = item.error ? errorBox(new Refusal(item.error), dismiss) : soundFile(item);
    if (open) content.append(el("p", {}, open));
    const stays = item.error || item.comment || document.hidden;
    /** @type {HTMLElement} */
    const notice = showNotice(content, stays ? undefined : READING_SECONDS);
  }
}

/** @param {News} item */
function soundFile({ summary, checked = [], comment }) {
  return el(
    "div",
    {},
    el("strong", {}, summary),
    checked.length > 0 && el("p", { class: "quiet" }, `✓ Verified: ${checked.join("; ")}.`),
    comment && el("blockquote", {}, comment),
  );
}

/** @param {News} item */
function addressOf({ match, invitation }) {
  return match ? matchAddress(match) : invitation ? `#/invitation/${invitation}` : "";
}
