// Forms: labelled fields, and a submission whose error is shown beside its button.

import { upload } from "./api.js";
import { el, errorBox, fill, showDialog, whileBusy } from "./dom.js";

/**
 * @typedef {import("./dom.js").Attributes} Attributes
 * @typedef {import("./dom.js").Child} Child
 * @typedef {Record<string, string>} Values By each field's name. A file is given as the id of its upload, and several with spaces between.
 */

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [help]
 */
export function field(label, control, help) {
  const labelled = el("label", {}, el("span", {}, label), control);
  return el("div", { class: "field" }, labelled, help && el("small", { class: "quiet" }, help));
}

/**
 * @param {string} name
 * @param {Attributes} [attributes]
 */
export function input(name, attributes = {}) {
  return el("input", { name, autocomplete: "off", ...attributes });
}

/**
 * @param {string} name
 * @param {[value: string, label: string][]} choices
 */
export function select(name, choices) {
  return el("select", { name }, choices.map(([value, label]) => el("option", { value }, label)));
}

/**
 * @param {string} label
 * @param {boolean} required
 * @param {string} [help]
 */
export function moduleFields(label, required, help) {
  return [
    field(label, input("module", { type: "file", accept: ".vmod", required }), help),
    field("Its extensions, if it has any", input("extensions", { type: "file", multiple: true }), "The files in the folder beside it whose name ends in _ext."),
  ];
}

export function valuesField() {
  return field("A spreadsheet of values from your own copy of the game (optional)", input("values", { type: "file" }));
}

/** @param {string} [label] */
export function remarkField(label = "A word to your opponent (optional)") {
  return field(label, el("textarea", { name: "comment", rows: 2 }));
}

/**
 * What was typed stays in place if it is refused.
 * @param {string | HTMLButtonElement} submit The button, or its label.
 * @param {(values: Values) => unknown} work
 * @param {(Child | Child[])[]} fields
 */
export function form(submit, work, ...fields) {
  const press = typeof submit === "string" ? el("button", { class: "primary" }, submit) : submit;
  const fault = el("div");
  const element = el("form", {}, ...fields, fault, el("div", { class: "row" }, press));
  press.type = "submit";
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    fill(fault);
    whileBusy(element, async () => work(await valuesOf(element))).catch((error) => {
      fill(fault, errorBox(error, () => element.closest("dialog")?.close()));
      fault.scrollIntoView({ block: "nearest" });
    });
  });
  return element;
}

/**
 * A form in a dialog, which closes once its work is done.
 * @param {string} title
 * @param {string | HTMLButtonElement} submit
 * @param {(values: Values) => unknown} work
 * @param {(Child | Child[])[]} fields
 */
export function formDialog(title, submit, work, ...fields) {
  const workAndClose = async (/** @type {Values} */ values) => {
    await work(values);
    dialog.close();
  };
  /** @type {HTMLDialogElement} */
  const dialog = showDialog(title, form(submit, workAndClose, ...fields));
  return dialog;
}

/** @param {HTMLFormElement} element */
async function valuesOf(element) {
  /** @type {Values} */
  const values = {};
  for (const [name, value] of new FormData(element)) {
    if (typeof value === "string") values[name] = value;
    else if (value.name) values[name] = `${values[name] ?? ""} ${await upload(value)}`.trim();
  }
  return values;
}

/**
 * Ask for files, as a file field does.
 * @param {(files: File[]) => unknown} use
 * @param {Attributes} [attributes]
 */
export function chooseFiles(use, attributes = {}) {
  const picker = el("input", { type: "file", ...attributes });
  picker.addEventListener("change", () => use([...(picker.files ?? [])]));
  picker.click();
}

/**
 * Show all that something would do, and ask before it is signed. The focus is not on the button, so a second Enter signs nothing.
 * @param {string} title
 * @param {string} submit
 * @param {() => unknown} sign
 * @param {{summary: string, remark: string, details: string[]}} shown
 */
export function consentDialog(title, submit, sign, { summary, remark, details }) {
  const said = el("p", { tabindex: -1, autofocus: true }, el("strong", {}, summary));
  const consequences = el("ul", {}, details.map((line) => el("li", {}, line)));
  return formDialog(title, submit, sign, said, remark && el("blockquote", {}, remark), consequences);
}
