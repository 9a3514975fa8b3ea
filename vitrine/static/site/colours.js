// The colour canvas. Each patch of one colour becomes an item of the query, with its centre and its share of the canvas.
import { searchWith } from "./form.js";

// .canvas in query.css has as many columns.
const COLUMNS = 8;
const ROWS = 6;
const MAX_PATCHES = 12;
const MOVES = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };

const dialog = document.getElementById("colours");
const canvas = dialog.querySelector(".canvas");
const custom = dialog.querySelector("[type=color]");
const painted = new Array(COLUMNS * ROWS).fill(null);
const rowOf = (index) => Math.floor(index / COLUMNS);

const cells = painted.map((_, index) => {
  const cell = document.createElement("button");
  Object.assign(cell, { type: "button", tabIndex: index ? -1 : 0 });
  return canvas.appendChild(cell);
});

function brush() {
  const swatch = dialog.querySelector("[type=radio]:checked");
  return swatch ? { hex: swatch.value, name: swatch.ariaLabel } : { hex: custom.value.slice(1), name: custom.value };
}

function paint(index, colour) {
  painted[index] = colour?.hex ?? null;
  cells[index].style.background = colour ? `#${colour.hex}` : "";
  const place = canvas.dataset.cellLabel.replace("{row}", rowOf(index) + 1).replace("{column}", (index % COLUMNS) + 1);
  cells[index].ariaLabel = colour ? `${place}: ${colour.name}` : place;
}

function clear() {
  cells.forEach((_, index) => paint(index, null));
}

function patches() {
  const left = new Set([...painted.keys()].filter((index) => painted[index]));
  const found = [];
  for (const seed of left) {
    const patch = [seed];
    left.delete(seed);
    for (const index of patch) {
      const touches = (other) => Math.abs(rowOf(other) - rowOf(index)) <= 1 && Math.abs((other % COLUMNS) - (index % COLUMNS)) <= 1;
      for (const other of left) if (painted[other] === painted[seed] && touches(other) && left.delete(other)) patch.push(other);
    }
    found.push(patch);
  }
  return found.sort((a, b) => b.length - a.length).slice(0, MAX_PATCHES);
}

function item(patch) {
  const mean = (of) => patch.reduce((sum, index) => sum + of(index), 0) / patch.length;
  const numbers = [(mean((index) => index % COLUMNS) + 0.5) / COLUMNS, (mean(rowOf) + 0.5) / ROWS, patch.length / cells.length];
  return `${painted[patch[0]]}@${numbers.map((number) => +number.toFixed(2))}`;
}

// A stroke that starts on its own colour rubs it out.
let stroke;
const strokeFrom = (index) => (painted[index] === brush().hex ? null : brush());

function continueStroke(event) {
  const index = cells.indexOf(document.elementFromPoint(event.clientX, event.clientY));
  if (index >= 0 && event.buttons) paint(index, stroke);
}

canvas.addEventListener("pointerdown", (event) => {
  stroke = strokeFrom(cells.indexOf(event.target));
  continueStroke(event);
});
canvas.addEventListener("pointermove", (event) => stroke !== undefined && continueStroke(event));
addEventListener("pointerup", () => (stroke = undefined));
canvas.addEventListener("click", (event) => {
  const index = cells.indexOf(event.target);
  if (index >= 0 && event.detail === 0) paint(index, strokeFrom(index));
});
canvas.addEventListener("keydown", (event) => {
  const next = cells[cells.indexOf(event.target) + MOVES[event.key]];
  if (event.key in MOVES) event.preventDefault();
  if (!next) return;
  for (const cell of cells) cell.tabIndex = cell === next ? 0 : -1;
  next.focus();
});

custom.addEventListener("input", () => {
  for (const swatch of dialog.querySelectorAll("[type=radio]")) swatch.checked = false;
  dialog.style.setProperty("--custom", custom.value);
});
document.querySelector("[data-choose-colour]").addEventListener("click", () => dialog.showModal());
dialog.querySelector("[data-clear]").addEventListener("click", clear);
dialog.querySelector("[data-close]").addEventListener("click", () => dialog.close());
dialog.querySelector("[data-search]").addEventListener("click", () => {
  const items = patches().map(item);
  dialog.close();
  searchWith((items.length ? items : [brush().hex]).map((value) => ["colour", value]));
});
clear();
