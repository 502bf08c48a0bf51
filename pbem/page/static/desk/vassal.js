// Opening VASSAL on the match, and taking the player's logs from it.

import { get, matchPath, post, Refusal, upload } from "../api.js";
import { tell } from "../arrivals.js";
import { button, el, fill, showError, showNotice } from "../dom.js";
import { chooseFiles, field, formDialog, input, select } from "../forms.js";
import { card } from "../frame.js";

/** @typedef {import("./desk.js").Desk} Desk */

/** @param {Desk} desk */
export function vassalCard(desk) {
  const advice = el("ol", { role: "status" });
  const open = async () => {
    try {
      /** @type {[string[], {logs: string}]} */
      const [steps, { logs }] = await Promise.all([post(`${matchPath(desk.match)}/vassal`), get("/vassal")]);
      fill(advice, [...steps, `Save it in ${logs}, and it is added to your turn here.`].map((step) => el("li", {}, step)));
    } catch (error) {
      if (!(error instanceof Refusal && error.reason === "no-vassal")) throw error;
      await offerFolders("VASSAL was not found. Install it, or say where it is.", open);
    }
  };
  const choose = () => chooseFiles((files) => playLogs(desk.match, files).finally(desk.refresh).catch(showError), { accept: ".vlog,.vsav" });
  const caution = "The rules are not checked, and pieces masked inside VASSAL are not kept secret: for that, seal a note.";
  const element = card(
    "VASSAL",
    el(
      "p",
      { class: "row" },
      button("Open in VASSAL", open, { class: "primary" }),
      desk.whilePlaying(button("Add a log by hand", choose)),
      desk.match.medium === "module" && desk.whilePlaying(button("Interrupt their move", () => offerInterruption(desk))),
      button("Folders", () => offerFolders(), { class: "link" }),
    ),
    advice,
    desk.match.medium === "module" && el("p", { class: "quiet" }, caution),
  );
  element.classList.add("wide");
  return element;
}

/**
 * @param {import("../api.js").Match} match
 * @param {File[]} files
 */
export async function playLogs(match, files) {
  for (const file of files) tell(await post(`${matchPath(match)}/log`, { file: await upload(file) }));
}

/** @param {Desk} desk */
async function offerInterruption(desk) {
  /** @type {string[]} */
  const steps = await get(`${matchPath(desk.match)}/interrupt`);
  if (!steps.length) return showNotice("There is no move to interrupt.", 6);
  const choices = select("after", ["Before their first step", ...steps].map((text, number) => [String(number), `${number}. ${text}`]));
  choices.size = Math.min(steps.length + 1, 12);
  choices.required = true;
  return formDialog(
    "Interrupt their move",
    "Interrupt",
    ({ after }) => desk.act("/interrupt", { after: Number(after) }),
    field("The last step that stands", choices, "All that follows is undone, and you play on from there: to intercept, say, or to fire at a moving unit."),
  );
}

/**
 * @param {string} [why]
 * @param {() => unknown} [then]
 */
async function offerFolders(why, then) {
  const { vassal, logs } = await get("/vassal");
  formDialog(
    "VASSAL's folders",
    "Save",
    (values) => post("/vassal", values).then(then),
    why && el("p", {}, why),
    field("The folder that VASSAL is installed in", input("vassal", { value: vassal }), "Leave it empty to have it looked for."),
    field("The folder in which you save your logs", input("logs", { value: logs }), "Once you have opened VASSAL from here, each new log in it is added to your turn."),
  );
}
