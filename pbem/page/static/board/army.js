// Writing an army list from profiles. The rules price it and find its faults.

import { button, el, fill, showDialog, showError } from "../dom.js";
import { capitalised, grouped } from "./widgets.js";

/**
 * @typedef {{name: string, cost: number, most: number, is_for_every_man: boolean}} Upgrade
 * @typedef {{id: string, name: string, type: string, about: string, prices: Record<string, number>,
 *   men: [number, number] | null, upgrades: Upgrade[], is_stand_in: boolean, guise: string}} Profile
 * @typedef {{lines: [string, number][], cost: number, allowance: number, faults: string[], order: string}} PricedList
 */

/** @param {import("./play.js").Play} play */
export async function showArmyBuilder(play) {
  const { source } = play;
  /** @type {{profiles: Profile[], ready: string[], minefield: string}} */
  const { profiles, ready, minefield } = await source.catalogue();
  const [list, editor] = [el("section"), el("div")];
  /** @type {string[]} */
  let lines = [];

  /**
   * @param {string[]} kept
   * @param {object} [added]
   */
  async function setList(kept, added) {
    /** @type {PricedList} */
    const { lines: priced, cost, allowance, faults, order } = await source.price(kept, added);
    lines = priced.map(([line]) => line);
    localStorage.setItem(`army ${source.path}`, JSON.stringify(lines));
    const rows = priced.map(([line, points], index) => el(
      "tr",
      {},
      el("td", {}, `${index + 1}. ${line}`),
      el("td", {}, String(points)),
      el("td", {}, button("Remove", () => setList(lines.toSpliced(index, 1)), { class: "link", "aria-label": `Remove ${line}` })),
    ));
    const seal = () => {
      dialog.close();
      localStorage.removeItem(`army ${source.path}`);
      return play.give({ order });
    };
    fill(
      list,
      el("h3", { role: "status" }, `${cost} of ${allowance} points`),
      el("table", {}, rows),
      faults.length > 0 && el("div", { class: "refusal" }, faults.map((fault) => el("p", {}, `${capitalised(fault)}.`))),
      el(
        "div",
        { class: "row" },
        button("Seal this list", seal, { class: "primary", disabled: faults.length > 0 }),
        minefield && button("Add a minefield", () => setList([...lines, minefield])),
        button("Ready army", () => setList(ready)),
        button("Clear", () => setList([])),
      ),
    );
  }

  /** @param {Profile} profile */
  function edit({ id, name, about, prices, men, upgrades, is_stand_in, guise }) {
    const quality = choice(Object.entries(prices).map(([it, price]) => [it, `${capitalised(it)} (${price})`]), "regular");
    const size = men && choice(numbers(...men), "");
    const counts = upgrades.map(({ most }) => choice(most === 1 ? [["0", "No"], ["1", "Yes"]] : numbers(0, most), ""));
    const purchase = () => ({
      profile: id,
      guise,
      quality: quality.value,
      men: Number(size?.value ?? 0),
      extras: Object.fromEntries(upgrades.map((upgrade, index) => [upgrade.name, Number(counts[index].value)])),
    });
    const add = button("Add", () => setList(lines, purchase()), { class: "primary" });
    const quote = async () => fill(add, `Add for ${(await source.price([], purchase())).lines[0][1]} points`);
    fill(
      editor,
      el("h3", {}, guise ? `${name}, ${guise}` : name),
      el("p", { class: "quiet" }, about, is_stand_in && " · Some or all of these values are our stand-ins."),
      el("label", {}, "Quality", quality),
      size && el("label", {}, "Men", size),
      upgrades.map((it, index) => el("label", {}, `${capitalised(it.name)} (${it.cost}${it.is_for_every_man ? " a man" : ""})`, counts[index])),
      add,
    );
    editor.onchange = () => quote().catch(showError);
    quote().catch(showError);
  }

  const groups = grouped(profiles, (profile) => `${profile.guise} ${profile.type}`.trim()).map(([type, members]) =>
    el("optgroup", { label: capitalised(type) }, members.map((it) => el("option", { value: profiles.indexOf(it) }, it.name))));
  const menu = el("select", { size: 20, "aria-label": "Profiles", onchange: ({ target }) => edit(profiles[target.value]) }, groups);
  menu.selectedIndex = 0;
  edit(profiles[0]);
  await setList(JSON.parse(localStorage.getItem(`army ${source.path}`) ?? "null") ?? ready);
  const dialog = showDialog("Your army", el("div", { class: "builder" }, menu, editor, list));
  dialog.classList.add("army");
}

/**
 * @param {string[][]} options The value and the caption of each.
 * @param {string} usual
 */
function choice(options, usual) {
  return el("select", {}, options.map(([value, caption]) => el("option", { value, selected: value === usual }, caption)));
}

/**
 * @param {number} least
 * @param {number} most
 */
function numbers(least, most) {
  return Array.from({ length: most - least + 1 }, (_, index) => [`${least + index}`, `${least + index}`]);
}
