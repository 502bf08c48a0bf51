// Painting terrain, and judging what is proposed from the picture.

import { button, el } from "../dom.js";
import { brushing } from "./hands.js";
import { addKind, option, palette } from "./palette.js";

/** @typedef {import("./project.js").Proposal} Proposal */

const DOUBTFUL = 12;

/**
 * @param {import("./map.js").Bench} bench
 * @returns {import("./map.js").Tool}
 */
export function terrainTool(bench) {
  const { project } = bench;
  let [kind, adds] = ["", false];
  /** The doubtful hexes stay in their places while they are being judged. @type {Proposal[]} */
  let shown = [];
  const spot = (/** @type {string} */ hex) => project.view.map?.hexes[hex];
  const isOpen = (/** @type {Proposal} */ [hex]) => Boolean(spot(hex)) && spot(hex)?.source !== "entered";
  const paint = (/** @type {import("./project.js").Point[]} */ pixels) => {
    shown = [];
    return project.change("/draw", { kind, pixels, adds });
  };
  const accept = async (/** @type {Proposal[]} */ proposals) => {
    await project.change("/accept", { terrain: Object.fromEntries(proposals.map(([hex, terrain]) => [hex, terrain])) });
    shown = [];
  };

  /** @param {Proposal} proposal */
  function tile(proposal) {
    const [hex, proposed] = proposal;
    const centre = bench.sheet?.layout.centres[hex] ?? [0, 0];
    const correct = () => project.change("/draw", { kind, pixels: [centre], adds });
    const picture = el("img", { src: project.url("/thumbnail", { canvas: project.view.canvas, hex }), alt: "" });
    const text = isOpen(proposal) ? `${project.named(proposed)}?` : project.named(spot(hex)?.terrain ?? []);
    const title = `${hex}: ${text} Make it ${project.brush(kind).name}`;
    return button([picture, el("span", {}, text)], correct, { id: `doubtful-${hex}`, class: isOpen(proposal) ? "" : "judged", title, "aria-label": title });
  }

  /** @param {string[]} unknown The names of the kinds that have no example. */
  function proposed(unknown) {
    const open = bench.proposals.filter(isOpen);
    if (!open.length) return el("p", { class: "advice" }, "Paint two or three hexes of each kind, in different parts of the map. The rest is then proposed from the picture.");
    if (!shown.some((proposal) => !isOpen(proposal))) shown = open.slice(0, DOUBTFUL);
    const judged = shown;
    return el(
      "section",
      { "aria-label": "Proposals" },
      el("h3", {}, "The most doubtful"),
      el("p", { class: "quiet" }, "Click any that is wrong to paint it.", unknown.length > 0 && ` No hex is yet ${unknown.join(" or ")}, so none is proposed.`),
      el("div", { class: "doubtful" }, judged.map(tile)),
      el(
        "div",
        { class: "row" },
        button("These are right", () => accept(judged), { id: "confirm", class: "primary" }),
        button(`Accept all ${open.length.toLocaleString("en")}`, () => accept(open.map((it) => judged.find(([hex]) => hex === it[0]) ?? it))),
      ),
    );
  }

  function panel() {
    const { map } = project.view;
    const spots = Object.values(map?.hexes ?? {});
    const entered = spots.filter(({ source }) => source === "entered");
    const standIns = spots.filter(({ source }) => source === "stand-in").length;
    const tally = (/** @type {string} */ id) => entered.filter(({ terrain }) => terrain.includes(id)).length;
    const brushes = project.view.brushes.filter(({ layer }) => layer === "hexes");
    kind = brushes.some(({ id }) => id === kind) ? kind : brushes[0]?.id;
    const choose = (/** @type {string} */ id) => {
      kind = id;
      bench.redraw();
    };
    const hasStandInLines = [...(map?.routes ?? []), ...(map?.hexsides ?? [])].some((line) => line.is_stand_in);
    const isDone = entered.length === spots.length;
    return [
      palette(project, brushes, kind, choose, tally),
      el("div", { class: "row spread" }, option("adds", "Add to what is in the hex", adds, (checked) => (adds = checked)), addKind(project, [["hexes", ""]])),
      Boolean(map?.picture) && !isDone && proposed(brushes.filter(({ id }) => !tally(id)).map(({ name }) => name)),
      isDone && el("p", { class: "advice" }, "Every hex is entered. Look the map over: a dot is the usual terrain, and L lifts the data off the picture."),
      el(
        "p",
        { class: "quiet" },
        "Click or drag to paint. Shift and drag moves the map.",
        standIns > 0 && ` Stand-in hexes left: ${standIns.toLocaleString("en")}.`,
        hasStandInLines && " Lines in yellow are stand-ins too: see Lines.",
      ),
    ];
  }

  return { panel, hands: (sheet) => brushing(sheet, paint) };
}
