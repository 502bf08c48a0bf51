// The Map tab: the sheet, and beside it the panel of the tool that is in hand.

import { button, el, fill, showError } from "../dom.js";
import { linesTool } from "./lines.js";
import { pictureTool } from "./picture.js";
import { placesTool, sizeTool } from "./places.js";
import { Sheet } from "./sheet.js";
import { terrainTool } from "./terrain.js";

/**
 * @typedef {import("./project.js").Project} Project
 * @typedef {import("./project.js").Proposal} Proposal
 * @typedef {import("../dom.js").Child} Child
 */

/**
 * @typedef {object} Bench What a tool works with.
 * @property {Project} project
 * @property {Sheet | undefined} sheet
 * @property {Proposal[]} proposals The most doubtful first.
 * @property {(tool?: string) => void} redraw Shows the panel afresh, or another tool's.
 */

/**
 * @typedef {object} Tool
 * @property {() => (Child | Child[])[]} panel
 * @property {(sheet: Sheet) => import("../mapview/view.js").Hands | undefined} hands
 * @property {boolean} [showsNumbers]
 */

/**
 * @param {Project} project
 * @returns {import("./editor.js").Tab}
 */
export function mapTab(project) {
  const [stage, panel] = [el("div", { class: "stage" }), el("div", { class: "panel" })];
  /** @type {Bench} */
  const bench = { project, sheet: undefined, proposals: [], redraw };
  /** @type {Record<string, Tool>} */
  const tools = { Picture: pictureTool(bench), Terrain: terrainTool(bench), Lines: linesTool(bench), Places: placesTool(bench), Size: sizeTool(bench) };
  const choices = Object.keys(tools).map((name) => button(name, () => redraw(name), { class: "tab" }));
  let current = project.view.map?.picture ? "Terrain" : "Picture";
  let [drawn, asked] = ["", ""];

  /** @param {string} [tool] With one, even the same, the hands are taken up afresh. */
  function redraw(tool) {
    const { map, aligning } = project.view;
    const { sheet } = bench;
    const isTied = !map || Boolean(aligning);
    const next = isTied ? "Picture" : (tool ?? current);
    if (sheet && (tool || next !== current || !sheet.view.hands)) {
      sheet.view.hands = tools[next].hands(sheet);
      for (const layer of /** @type {const} */ (["pointer", "marks"])) sheet.view.draw(layer, []);
    }
    current = next;
    for (const choice of choices) {
      choice.ariaPressed = String(choice.textContent === current);
      choice.disabled = isTied && choice.textContent !== "Picture";
    }
    const focused = panel.contains(document.activeElement) && document.activeElement?.id;
    fill(panel, ...tools[current].panel());
    if (focused) document.getElementById(focused)?.focus();
    if (aligning) sheet?.drawAnchors(aligning.anchors);
    else if (sheet && map) draw(sheet, map);
  }

  /**
   * @param {Sheet} sheet
   * @param {import("./project.js").HexMap} map
   */
  function draw(sheet, map) {
    const showsNumbers = Boolean(tools[current].showsNumbers);
    const terrain = JSON.stringify([sheet.layout.key, map.hexes, bench.proposals.map(([, kinds]) => kinds), showsNumbers]);
    if (drawn !== (drawn = terrain)) sheet.drawTerrain(map, bench.proposals, showsNumbers);
    sheet.drawLines(map);
  }

  /** Not while strokes are waiting, since each would outdate the answer. */
  async function propose() {
    const { map, canvas, aligning } = project.view;
    const question = JSON.stringify([canvas, map?.hexes]);
    if (!map?.picture || aligning || project.unsaved || asked === (asked = question)) return;
    const proposals = await project.get("/proposals");
    if (asked !== question) return;
    bench.proposals = proposals;
    redraw();
  }

  async function update() {
    const { canvas } = project.view;
    if (!canvas) {
      bench.sheet = undefined;
      fill(stage, el("p", { class: "lead blank" }, project.view.faults ? "The map cannot be read: see Check and play." : "There is no map yet."));
    } else if (canvas !== bench.sheet?.layout.key) {
      const layout = await project.get("/layout", { canvas });
      if (canvas !== project.view.canvas) return;
      [bench.sheet, bench.proposals, drawn] = [new Sheet(project, layout, stage), [], ""];
      bench.sheet.view.camera.lookAt([]);
    }
    redraw();
    propose().catch(showError);
  }

  const element = el("div", { class: "bench" }, stage, el("aside", { "aria-label": "Tools" }, el("div", { class: "toolbox" }, choices), panel));
  element.addEventListener("keydown", (event) => event.key === "Escape" && bench.sheet?.view.hands?.cancel());
  return { element, update };
}
