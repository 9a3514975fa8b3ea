// The whole tree as nested cells. A cell shows thumbnails until it has room for its subgroups, and later for their names.
import { PanZoom } from "./panzoom.js";
import { fill } from "./thumbnails.js";
import { treemap } from "./treemap.js";

const MAX_SCALE = 400;
// The room that a cell needs, in square pixels, for each subgroup and for each name.
const SUBGROUP_AREA = 85 * 85;
const NAMED_AREA = 165 * 165;
// Cells grow more slowly than their groups, so that small groups can still be seen.
const SIZE_POWER = 0.5;
const SETTLE_MS = 80;

const root = document.querySelector(".overview");
const top = root.querySelector(".cells");
const requested = new WeakSet();
// The cell last zoomed to, which opens whatever its size.
let chosen = null;
let timer;

const view = new PanZoom(root, { maxScale: MAX_SCALE, onChange: refreshSoon });

function refreshSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => refresh(top, true), SETTLE_MS);
}

function arrange(list) {
  const cells = [...list.children];
  const boxes = treemap(cells.map((cell) => cell.dataset.count ** SIZE_POWER), list.clientWidth / Math.max(list.clientHeight, 1));
  cells.forEach((cell, index) => {
    const [left, top, width, height] = boxes[index].map((share) => `${share * 100}%`);
    Object.assign(cell.style, { left, top, width, height });
  });
}

function refresh(list, named) {
  list.classList.toggle("unnamed", !named);
  if (!list.firstElementChild.style.width) arrange(list);
  const stage = view.stage.getBoundingClientRect();
  for (const cell of list.children) {
    const box = cell.getBoundingClientRect();
    if (box.right < stage.left + 1 || box.left > stage.right - 1 || box.bottom < stage.top + 1 || box.top > stage.bottom - 1) continue;
    const inner = cell.querySelector(":scope > .cells");
    const room = cell.contains(chosen) ? Infinity : (box.width * box.height) / cell.dataset.subgroups;
    const opens = Boolean(cell.dataset.below) && named && room > SUBGROUP_AREA;
    cell.classList.toggle("open", opens && Boolean(inner));
    if (!opens) fill(cell.querySelector(".thumbnails"), JSON.parse(cell.dataset.pictures));
    else if (inner) refresh(inner, room > NAMED_AREA && (view.scale > 1 || cell.contains(chosen)));
    else load(cell);
  }
}

async function load(cell) {
  if (requested.has(cell)) return;
  requested.add(cell);
  const reply = await fetch(cell.dataset.below, { redirect: "error" }).catch(() => null);
  if (reply?.ok) cell.insertAdjacentHTML("beforeend", await reply.text());
  if (!cell.querySelector(".cell")) delete cell.dataset.below;
  refreshSoon();
}

function enter(cell) {
  chosen = cell;
  view.frame(cell ?? view.layer);
}

view.stage.addEventListener("click", (event) => {
  const cell = event.target.closest(".cells:not(.unnamed) > .cell");
  if (view.dragged && event.detail) event.preventDefault();
  else if (!cell || event.target.closest("a")) return;
  else if (cell.dataset.below) enter(cell);
  else cell.querySelector("a").click();
});
view.stage.addEventListener("wheel", () => (chosen = null), { passive: true });
view.stage.addEventListener("keydown", (event) => {
  const cell = event.target.closest(".cell");
  if (event.key === " " && cell?.dataset.below) {
    event.preventDefault();
    enter(cell);
  } else if (event.key === "-" || event.key === "0") {
    chosen = null;
    view.stage.focus();
  }
});
root.querySelector(".controls").addEventListener("click", () => (chosen = null));
// Tabbing to a group brings it into view among its siblings.
view.stage.addEventListener("focusin", ({ target }) => {
  if (target.matches(".cell :focus-visible")) enter(target.closest(".cells").closest(".cell"));
});
view.layer.addEventListener("transitionend", refreshSoon);
addEventListener("resize", () => {
  for (const cell of root.querySelectorAll(".cell")) cell.style.width = "";
});
