// The whole tree as nested cells. A cell shows thumbnails until it is large enough to show its subgroups instead.
import { PanZoom } from "./panzoom.js";
import { treemap } from "./treemap.js";

const MAX_SCALE = 400;
const OPEN_AREA = 330 * 330;
const THUMBNAIL_SIDE = 88;
// Cells grow more slowly than their groups, so that small groups can still be seen.
const SIZE_POWER = 0.7;
const SETTLE_MS = 80;

const root = document.querySelector(".overview");
const top = root.querySelector(".cells");
const requested = new WeakSet();
let timer;

root.classList.add("arranged");
const view = new PanZoom(root, { maxScale: MAX_SCALE, onChange: refreshSoon });

function refreshSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => refresh(top), SETTLE_MS);
}

function arrange(list) {
  const cells = [...list.children];
  const boxes = treemap(cells.map((cell) => cell.dataset.count ** SIZE_POWER), list.clientWidth / Math.max(list.clientHeight, 1));
  cells.forEach((cell, index) => {
    const [left, top, width, height] = boxes[index].map((share) => `${share * 100}%`);
    Object.assign(cell.style, { left, top, width, height });
  });
}

function refresh(list) {
  if (!list.firstElementChild?.style.width) arrange(list);
  const stage = view.stage.getBoundingClientRect();
  const openArea = Math.min(OPEN_AREA, stage.width * stage.height * 0.4);
  for (const cell of list.children) {
    const box = cell.getBoundingClientRect();
    if (box.right < stage.left || box.left > stage.right || box.bottom < stage.top || box.top > stage.bottom) continue;
    const inner = cell.querySelector(":scope > .cells");
    const opens = Boolean(cell.dataset.below) && (box.width * box.height > openArea || cell === chosen);
    cell.classList.toggle("open", opens && Boolean(inner));
    if (!opens) fill(cell.querySelector(".thumbnails"), cell.dataset.pictures.split(" ").filter(Boolean));
    else if (inner) refresh(inner);
    else load(cell);
  }
}

async function load(cell) {
  if (requested.has(cell)) return;
  requested.add(cell);
  const reply = await fetch(cell.dataset.below, { redirect: "error" }).catch(() => null);
  if (reply?.ok) cell.insertAdjacentHTML("beforeend", await reply.text());
  else delete cell.dataset.below;
  refresh(top);
}

function fill(grid, sources) {
  const { clientWidth: width, clientHeight: height } = grid;
  const side = Math.max(THUMBNAIL_SIDE, Math.sqrt((width * height) / sources.length));
  const columns = Math.max(1, Math.min(sources.length, Math.round(width / side)));
  const rows = Math.max(1, Math.min(Math.round(height / side), Math.floor(sources.length / columns)));
  grid.style.gridTemplate = `repeat(${rows}, minmax(0, 1fr)) / repeat(${columns}, minmax(0, 1fr))`;
  const images = sources.slice(0, rows * columns).map((src, index) => grid.children[index] ?? Object.assign(new Image(), { src, alt: "" }));
  if (images.length !== grid.children.length) grid.replaceChildren(...images);
}

// The cell last zoomed to, which opens whatever its shape.
let chosen = null;

function enter(cell) {
  chosen = cell;
  view.frame(cell);
}

view.stage.addEventListener("click", (event) => {
  const cell = event.target.closest(".cell");
  if (view.dragged && event.detail) event.preventDefault();
  else if (!cell || event.target.closest("a")) return;
  else if (cell.dataset.below) enter(cell);
  else cell.querySelector("a").click();
});
view.stage.addEventListener("wheel", () => (chosen = null), { passive: true });
root.querySelector(".controls").addEventListener("click", () => (chosen = null));
// Tabbing to a group brings it into view among its siblings.
view.stage.addEventListener("focusin", ({ target }) => {
  if (target.matches(".cell :focus-visible")) view.frame(target.closest(".cells").closest(".cell") ?? view.layer);
});
view.layer.addEventListener("transitionend", refreshSoon);
addEventListener("resize", () => {
  for (const cell of root.querySelectorAll(".cell")) cell.style.width = "";
});
