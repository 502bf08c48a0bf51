// Giving the map a picture, from a scan or a VASSAL module, and anchoring the grid to it.

import { get, upload } from "../api.js";
import { button, count, el, fill, showError, whileBusy } from "../dom.js";
import { chooseFiles, field, form, formDialog, input, select } from "../forms.js";
import { pointing } from "./hands.js";
import { option } from "./palette.js";

/**
 * @typedef {import("./project.js").Point} Point
 * @typedef {import("../forms.js").Values} Values
 */

const FEWEST_ANCHORS = 3;
/** Half its width, in pixels. */
const LOUPE = 300;

/**
 * @param {import("./map.js").Bench} bench
 * @returns {import("./map.js").Tool}
 */
export function pictureTool(bench) {
  const { project } = bench;
  /** @type {boolean | undefined} */
  let isNewMap;
  const goOn = () => bench.redraw(project.view.map?.picture ? "Terrain" : "Picture");

  /**
   * @param {string} accept
   * @param {(id: string) => Promise<unknown>} use
   */
  function choose(accept, use) {
    chooseFiles(([file]) => file && whileBusy(document.body, async () => use(await upload(file))).catch(showError), { accept });
  }

  /** @param {string} id */
  async function askOfModule(id) {
    /** @type {{title: string, boards: [string, number][], counters: number}} */
    const { title, boards, counters } = await get(`/module-pictures/${id}`);
    /** @type {[string, string][]} */
    const choices = boards.map(([name, hexes], index) => [String(index), `${name} (${hexes ? `${hexes.toLocaleString("en")} hexes` : "no hexes"})`]);
    const take = async (/** @type {Values} */ { board, takes }) => {
      await project.change("/module", { upload: id, board: board ? Number(board) : null, takes_counters: Boolean(takes) });
      goOn();
    };
    const help = !project.view.is_values && project.view.map && "It takes the place of this game's map, terrain and all. Undo brings that back.";
    formDialog(
      title || "The module",
      "Take them",
      take,
      field("The map", select("board", [...choices, ["", "None"]]), help),
      el("label", { class: "option" }, el("input", { type: "checkbox", name: "takes", checked: counters > 0 }), `The pictures of ${count(counters, "counter")}`),
    );
  }

  /**
   * The picture round the point is shown at its own size, so that nobody need zoom to read the number.
   * @param {Point} point
   */
  function askOfAnchor([x, y]) {
    const { tiles = [], key = "" } = bench.sheet?.layout ?? {};
    const loupe = el("div", { class: "loupe" });
    const show = () => {
      const near = tiles.filter(([left, top, width, height]) => left - LOUPE < x && x < left + width + LOUPE && top - LOUPE < y && y < top + height + LOUPE);
      fill(loupe, near.map(([left, top]) => {
        const part = el("img", { src: project.url(`/tiles/${left}/${top}`, { canvas: key }), alt: "" });
        part.style.translate = `${left - x}px ${top - y}px`;
        return part;
      }));
    };
    loupe.addEventListener("click", ({ clientX, clientY }) => {
      const { left, top, width, height } = loupe.getBoundingClientRect();
      [x, y] = [x + clientX - left - width / 2, y + clientY - top - height / 2];
      show();
      number.focus();
    });
    show();
    const number = input("name", { required: true });
    const place = (/** @type {Values} */ { name }) => project.change("/anchor", { name, pixel: [Math.round(x), Math.round(y)] });
    const help = el("p", { class: "quiet" }, "If the ring is far from the middle of a hex, click there.");
    formDialog("Which hex is this?", "Place the anchor", place, loupe, help, field("Its number, as printed", number));
  }

  /** @param {Record<string, Point>} anchors */
  function aligning(anchors) {
    const { map, is_values } = project.view;
    const names = Object.keys(anchors);
    const isNew = isNewMap ?? names.some((name) => !map?.hexes[name] && !map?.picture);
    const straighten = async () => {
      await project.change("/straighten", { is_new_map: isNew });
      isNewMap = undefined;
      goOn();
    };
    const items = names.map((name) => el("li", {}, `${name} `, button("remove", () => project.change("/anchor", { name }), { class: "link" })));
    const newMap = "A new map: take its size and numbering from the anchors, and clear the old terrain and lines";
    return [
      el("h3", {}, "Anchor the grid"),
      el("p", {}, "Click the middle of the hex in each of the map's four corners, and type its number. Three will do for a flat scan."),
      el("ul", { class: "plain" }, items),
      !is_values && map && option("new-map", newMap, isNew, (checked) => (isNewMap = checked)),
      el(
        "div",
        { class: "row" },
        button("Straighten", straighten, { class: "primary", disabled: names.length < FEWEST_ANCHORS }),
        button("Cancel", () => project.change("/stop-aligning")),
      ),
    ];
  }

  function bare() {
    const start = (/** @type {Values} */ typed) =>
      project.change("/corners", { ...typed, is_pointy: Boolean(typed.is_pointy) }).then(() => bench.redraw("Terrain"));
    const corners = [field("Top left hex", input("top_left", { value: "0101" })), field("Bottom right hex", input("bottom_right", { value: "2015" }))];
    const shape = field("Hexes stand in straight", select("is_pointy", [["", "columns"], ["yes", "rows"]]));
    return [el("h3", {}, "Or draw with no picture"), form(el("button", {}, "Start the map"), start, el("div", { class: "pair" }, corners), shape)];
  }

  function panel() {
    const { map, is_values } = project.view;
    if (project.view.aligning) return aligning(project.view.aligning.anchors);
    if (is_values && !map) return [el("p", {}, "This game is played on a tabletop, whose terrain is under Settings.")];
    const own = map?.picture && [
      el("h3", {}, map.picture),
      el("div", { class: "row" }, button("Move the anchors", () => project.change("/align-again")), button("Do without it", () => project.change("/drop-picture"))),
    ];
    return [
      el("h3", {}, map?.picture ? "Another picture" : "Start from a picture"),
      el("p", { class: "quiet" }, "It is copied to the game's folder, and never goes with an invitation."),
      el(
        "div",
        { class: "row" },
        button("A scan or photograph", () => choose("image/*", (id) => project.change("/scan", { upload: id })), { class: !map?.picture && "primary" }),
        button("A VASSAL module", () => choose(".vmod,.mod", askOfModule)),
      ),
      own,
      !map && bare(),
    ];
  }

  return { panel, hands: (sheet) => pointing(sheet, (point) => project.view.aligning && askOfAnchor(point)), showsNumbers: true };
}
