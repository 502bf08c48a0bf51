import { arrow, ring } from "../mapview/shapes.js";
import { MapView } from "../mapview/view.js";

/**
 * @typedef {import("../mapview/shapes.js").Point} Point
 * @typedef {import("../mapview/shapes.js").Picture} Picture
 * @typedef {[name: string, sprite: number, at: Point, level: number, facing: number, tags: number[]]} Token
 * @typedef {{heading: string, facts: string[][], changes: [string, Token | null][]}} Scene
 */

const $ = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {{board: Picture | null, isTabletop: boolean, sprites: Picture[], scenes: Scene[]}} */
const { board, isTabletop, sprites, scenes } = JSON.parse($("data").textContent);
const slider = /** @type {HTMLInputElement} */ ($("slider"));
const steps = [...$("story").querySelectorAll("article")];
/** @type {import("../mapview/view.js").Ground | null} */
const ground = board && { size: [board.width, board.height], tiles: [{ ...board, at: [0, 0] }], isTabletop };
const view = ground && new MapView($("map"), ground, { sharesWheel: true });

/** @param {Element} line */
function pointsOf(line) {
  const points = line.getAttribute("data-points")?.split(" ") ?? [];
  return points.map((point) => /** @type {Point} */ (point.split(",").map(Number)));
}

// The position

/** @param {number} step */
function countersAt(step) {
  /** @type {Map<string, Token>} */
  const tokens = new Map();
  for (const { changes } of scenes.slice(0, step + 1)) {
    for (const [key, token] of changes) token ? tokens.set(key, token) : tokens.delete(key);
  }
  const counters = [...tokens].map(([key, [name, sprite, at, level, facing, tags]]) => {
    const look = key.startsWith("mark ") ? "marker" : "";
    return { key, name, picture: sprites[sprite], at, level, facing, tags: tags.map((tag) => sprites[tag]), look };
  });
  return counters.sort((a, b) => a.level - b.level);
}

/**
 * @param {MapView} view
 * @param {number} step
 */
function drawHappenings(view, step) {
  const lines = (/** @type {string} */ kind) => [...steps[step].querySelectorAll(`${kind}[data-points]`)].map(pointsOf);
  view.draw("trails", lines(".move").map((points) => arrow(points, "past", 36)));
  view.draw("marks", lines(".deed").map(([point]) => ring(point, 54, "spot")));
}

/** @param {number} asked The slider keeps it within the match. */
function show(asked) {
  slider.value = String(asked);
  const step = slider.valueAsNumber;
  $("back").toggleAttribute("disabled", step === 0);
  $("forward").toggleAttribute("disabled", step === steps.length - 1);
  $("heading").textContent = scenes[step].heading;
  $("facts").replaceChildren(...scenes[step].facts.flatMap((fact) => ["dt", "dd"].map(
    (name, index) => Object.assign(document.createElement(name), { textContent: fact[index] }),
  )));
  steps.forEach((article, index) => { article.hidden = index !== step; });
  if (view) {
    view.stacks.fanOut();
    view.stacks.show(countersAt(step));
    drawHappenings(view, step);
  }
}

function showLinked() {
  const linked = /^#turn-(\d+)$/.exec(location.hash);
  show(linked ? Number(linked[1]) : slider.valueAsNumber);
  if (linked) $("controls").scrollIntoView();
}

// The dice, worked out again from what the table shows

/** @param {string} hex */
function bytes(hex) {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/**
 * @param {CryptoKey} key
 * @param {BufferSource} salt
 * @param {number} draw
 * @param {number} ordinal
 * @param {number} faces
 */
async function die(key, salt, draw, ordinal, faces) {
  const label = new TextEncoder().encode("pbem v1 die\0");
  for (let attempt = 0; ; attempt++) {
    const numbers = bytes([draw, ordinal, attempt].map((n) => n.toString(16).padStart(8, "0")).join(""));
    const info = Uint8Array.of(...label, ...numbers);
    const bits = await crypto.subtle.deriveBits({ name: "HKDF", hash: "SHA-256", salt, info }, key, 32);
    const number = new DataView(bits).getUint32(0);
    if (number < 2 ** 32 - (2 ** 32 % faces)) return 1 + (number % faces);
  }
}

async function recomputeDice() {
  const table = /** @type {HTMLTableElement} */ ($("rolls"));
  const salt = bytes(table.dataset.match ?? "");
  let rolls = 0;
  let wrong = 0;
  for (const draw of table.tBodies) {
    const [links, ...rows] = draw.rows;
    const key = await crypto.subtle.importKey("raw", bytes(links.cells[1].textContent), "HKDF", false, ["deriveBits"]);
    let ordinal = 0;
    for (const { cells: [, , dice, shown, , proof] } of rows) {
      const [count, faces] = dice.textContent.split("d").map(Number);
      const number = Number(draw.dataset.number);
      const due = await Promise.all(Array.from({ length: count }, () => die(key, salt, number, ordinal++, faces)));
      const agrees = due.join(" ") === shown.textContent;
      proof.textContent = agrees ? "✓ follows" : `✗ the links give ${due.join(" ")}`;
      proof.className = agrees ? "right" : "wrong";
      rolls += 1;
      if (!agrees) wrong += 1;
    }
  }
  $("recomputed").className = wrong ? "wrong" : "right";
  $("recomputed").textContent = `Rolls that your browser has just worked out again from their links: ${rolls}. `
    + `Rolls that differ: ${wrong}.`;
}

slider.oninput = () => show(slider.valueAsNumber);
$("back").onclick = () => show(slider.valueAsNumber - 1);
$("forward").onclick = () => show(slider.valueAsNumber + 1);
window.onhashchange = showLinked;
if (view) {
  $("story").onclick = ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.points) view.camera.lookAt(pointsOf(target));
  };
  view.camera.lookAt(countersAt(steps.length - 1).map((counter) => counter.at));
}
showLinked();
if (crypto.subtle) recomputeDice();
else $("recomputed").textContent = "This browser works the rolls out again only if the page is opened as a file or over HTTPS.";
