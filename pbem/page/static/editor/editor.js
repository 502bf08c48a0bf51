// The editor's screen: its bar, and the tab that is open.

import { get, upload } from "../api.js";
import { button, count, el, errorBox, fill, showError } from "../dom.js";
import { brand } from "../frame.js";
import { checkTab } from "./check.js";
import { mapTab } from "./map.js";
import { Project } from "./project.js";
import { shelfScreen } from "./shelf.js";
import { chartsTab, settingsTab, unitsTab } from "./tables.js";

/** @typedef {{element: HTMLElement, update: () => unknown}} Tab It is updated once it is in the window, and after each change. */

/** @type {Record<string, (project: Project) => Tab>} */
const TABS = { Map: mapTab, Units: unitsTab, Charts: chartsTab, Settings: settingsTab, "Check and play": checkTab };

/** @type {Promise<unknown> | undefined} */
let styled;

/**
 * The player's own games, or with a name that one.
 * @param {string} name
 * @returns {Promise<import("../frame.js").Screen>}
 */
export async function editorScreen(name) {
  await (styled ??= new Promise((onload) => document.head.append(el("link", { rel: "stylesheet", href: "editor/editor.css", onload }))));
  if (!name) return shelfScreen();
  const project = new Project(await get(`/projects/${encodeURIComponent(name)}`));
  const main = el("main", { class: "editor" });
  const [title, saved] = [el("h1"), el("small")];
  /** @type {Map<string, Tab>} */
  const opened = new Map();
  let current = "Map";

  const show = async (/** @type {string} */ label) => {
    const tab = opened.get(label) ?? TABS[label](project);
    opened.set((current = label), tab);
    fill(main, tab.element);
    await update();
  };
  const tabs = Object.keys(TABS).map((label) => button(label, () => show(label), { class: "tab", "data-tab": label }));
  const undo = button("Undo", () => project.change("/undo"), { title: "Ctrl+Z" });
  const redo = button("Redo", () => project.change("/redo"), { title: "Ctrl+Y" });
  const update = async () => {
    const { view } = project;
    fill(title, view.title);
    fill(saved, view.faults > 0 && el("strong", { class: "trouble" }, `${count(view.faults, "fault")}. `), `Saved in ${view.folder}`);
    saved.title = view.folder;
    [undo.disabled, redo.disabled] = [!view.can_undo, !view.can_redo];
    for (const tab of tabs) tab.ariaPressed = String(tab.dataset.tab === current);
    try {
      await opened.get(current)?.update();
    } catch (error) {
      opened.delete(current);
      fill(main, el("div", { class: "sheet" }, errorBox(error)));
    }
  };
  project.onchange = update;

  const stop = new AbortController();
  const { signal } = stop;
  addEventListener("focus", () => project.refresh().catch(showError), { signal });
  addEventListener("beforeunload", (event) => project.unsaved && event.preventDefault(), { signal });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.closest("textarea, input:not([type=radio], [type=checkbox])");
    const key = (event.ctrlKey || event.metaKey) && !isTyping && event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    project.change(key === "y" || event.shiftKey ? "/redo" : "/undo").catch(showError);
  }, { signal });

  const others = el("a", { href: "#/editor" }, "Your games");
  const bar = el("header", { class: "bar" }, brand(), el("div", { class: "heading" }, title, saved), tabs, undo, redo, el("nav", {}, others));
  const takePicture = async (/** @type {File} */ file) => {
    await project.change("/scan", { upload: await upload(file) });
    await show("Map");
  };
  return { title: project.view.title, parts: [bar, main], shown: () => show(current), takePicture, close: () => stop.abort() };
}
