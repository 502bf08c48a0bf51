"use strict";

const $ = (id) => document.getElementById(id);
const { board, sprites, scenes } = JSON.parse($("data").textContent);
const steps = [...document.querySelectorAll("#story article")];
const STACK_OFFSET = 7;
const CLOSE_UP = 1100;

function shape(name, attributes, ...children) {
  const element = document.createElementNS($("map").namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function picture([href, width, height], x = 0, y = 0, transform = "") {
  return shape("image", { href, width, height, x: x - width / 2, y: y - height / 2, transform });
}

function pointsOf(line) {
  return line.dataset.points.split(" ").map((point) => point.split(",").map(Number));
}

// The position

function tokensAt(step) {
  const tokens = new Map();
  for (const { changes } of scenes.slice(0, step + 1)) {
    for (const [key, token] of changes) token ? tokens.set(key, token) : tokens.delete(key);
  }
  return [...tokens.values()].map(([name, sprite, at, level, facing, tags]) => (
    { name, sprite: sprites[sprite], at, level, facing, tags: tags.map((tag) => sprites[tag]) }
  ));
}

function drawTokens(tokens) {
  const stacks = new Map();
  for (const token of tokens.sort((a, b) => a.level - b.level || b.sprite[1] - a.sprite[1])) {
    stacks.set(`${token.at}`, [token.name, ...(stacks.get(`${token.at}`) ?? [])]);
  }
  $("tokens").replaceChildren(...tokens.map(({ sprite, at, level, facing, tags }) => {
    const names = stacks.get(`${at}`);
    const rise = (level - (names.length - 1) / 2) * Math.min(STACK_OFFSET, 36 / names.length);
    return shape(
      "g",
      { transform: `translate(${at[0] + rise} ${at[1] - rise})` },
      shape("title", {}, names.join("\n")),
      picture(sprite, 0, 0, `rotate(${facing})`),
      ...tags.map((tag, index) => picture(tag, 0, -sprite[2] / 2 - index * tag[2])),
    );
  }));
}

function drawHappenings(step) {
  const lines = (kind) => [...steps[step].querySelectorAll(`${kind}[data-points]`)].map(pointsOf);
  $("trails").replaceChildren(...lines(".move").flatMap((points) => [
    shape("circle", { cx: points[0][0], cy: points[0][1], r: 10 }),
    shape("polyline", { points: points.join(" ") }),
  ]));
  $("rings").replaceChildren(...lines(".deed").map(([[cx, cy]]) => shape("circle", { cx, cy, r: 54 })));
}

function show(step) {
  $("slider").value = step;
  step = Number($("slider").value);
  $("back").disabled = step === 0;
  $("forward").disabled = step === steps.length - 1;
  $("heading").textContent = scenes[step].heading;
  $("facts").replaceChildren(...scenes[step].facts.flatMap((fact) => ["dt", "dd"].map(
    (name, index) => Object.assign(document.createElement(name), { textContent: fact[index] }),
  )));
  steps.forEach((article, index) => { article.hidden = index !== step; });
  if (board) {
    drawTokens(tokensAt(step));
    drawHappenings(step);
  }
}

function showLinked() {
  const linked = /^#turn-(\d+)$/.exec(location.hash);
  show(linked ? Number(linked[1]) : $("slider").value);
  if (linked) $("controls").scrollIntoView();
}

// Looking about

function look(x, y, width, height) {
  $("map").setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
}

function lookAt(points) {
  const [[x, width], [y, height]] = [0, 1].map((axis) => {
    const [low, high] = [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis])));
    const length = Math.min(Math.max(high - low + 300, axis ? CLOSE_UP * 0.6 : CLOSE_UP), board[axis + 1]);
    return [Math.min(Math.max((low + high - length) / 2, 0), board[axis + 1] - length), length];
  });
  look(x, y, width, height);
}

function zoom(factor, about) {
  const { x, y, width, height } = $("map").viewBox.baseVal;
  const fixed = about ?? { x: x + width / 2, y: y + height / 2 };
  if (factor < 1 ? width < 300 : width > 2 * board[1]) return;
  look(fixed.x + (x - fixed.x) * factor, fixed.y + (y - fixed.y) * factor, width * factor, height * factor);
}

function setUpMap() {
  const map = $("map");
  const under = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  const whole = () => look(0, 0, board[1], board[2]);
  let held = null;
  $("board").append(picture(board, board[1] / 2, board[2] / 2));
  map.onpointerdown = (event) => {
    held = under(event);
    map.setPointerCapture(event.pointerId);
  };
  map.onlostpointercapture = () => { held = null; };
  map.onpointermove = (event) => {
    if (!held) return;
    const { x, y, width, height } = map.viewBox.baseVal;
    const now = under(event);
    look(x + held.x - now.x, y + held.y - now.y, width, height);
  };
  map.ondblclick = (event) => zoom(0.5, under(event));
  map.onwheel = (event) => {
    if (!event.ctrlKey) return; // A plain wheel scrolls the page. A pinch on a touchpad sets this key.
    event.preventDefault();
    zoom(event.deltaY < 0 ? 0.9 : 1 / 0.9, under(event));
  };
  $("nearer").onclick = () => zoom(2 / 3);
  $("further").onclick = () => zoom(3 / 2);
  $("whole").onclick = whole;
  $("story").onclick = ({ target }) => { if (target.dataset.points) lookAt(pointsOf(target)); };
  const places = tokensAt(steps.length - 1).map((token) => token.at);
  places.length ? lookAt(places) : whole();
}

// The dice, worked out again from what the table shows

function bytes(hex) {
  return Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
}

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
  const salt = bytes($("rolls").dataset.match);
  let rolls = 0;
  let wrong = 0;
  for (const draw of $("rolls").tBodies) {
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
      wrong += !agrees;
    }
  }
  $("recomputed").className = wrong ? "wrong" : "right";
  $("recomputed").textContent = `Rolls that your browser has just worked out again from their links: ${rolls}. `
    + `Rolls that differ: ${wrong}.`;
}

$("slider").oninput = () => show($("slider").value);
$("back").onclick = () => show(Number($("slider").value) - 1);
$("forward").onclick = () => show(Number($("slider").value) + 1);
window.onhashchange = showLinked;
if (board) setUpMap();
showLinked();
if (crypto.subtle) recomputeDice();
else $("recomputed").textContent = "This browser works the rolls out again only if the page is opened as a file or over HTTPS.";
