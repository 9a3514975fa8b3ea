// A picture to pan and zoom, whose regions and boxes can be added to the query.
import { DIRECTIONS, PanZoom, clamp } from "./panzoom.js";
import { addToQuery } from "./query.js";

const MAX_SCALE = 8;
// A small picture stops sooner: past this many screen pixels to one of its own there is only blur to see.
const MAX_ENLARGEMENT = 4;
const MIN_BOX = 0.02;
const BOX_STEP = 0.025;

const viewer = document.querySelector(".viewer");
const { source } = viewer.dataset;
const [stage, picture, unit, shade, outline, tip, toggle, status] = [".stage", ".layer img", ".unit", ".shade", ".selection", ".tip", "[data-select]", "[role=status]"].map(
  (selector) => viewer.querySelector(selector),
);
const selecting = () => toggle?.getAttribute("aria-pressed") === "true";
const drawsBox = (event) => Boolean(source) && event.isPrimary && (selecting() || (event.pointerType === "mouse" && (event.shiftKey || view.scale === 1)));

const view = new PanZoom(viewer, {
  maxScale: clamp(MAX_ENLARGEMENT * Math.max(picture.getAttribute("width") / stage.clientWidth, picture.getAttribute("height") / stage.clientHeight), 2.5, MAX_SCALE),
  mayPan: (event) => !drawsBox(event),
  extent() {
    const fill = picture.getAttribute("width") / picture.getAttribute("height") / (stage.clientWidth / stage.clientHeight);
    return [Math.min(fill, 1), Math.min(1 / fill, 1)];
  },
  onChange({ scale }) {
    if (scale > 1) picture.sizes = `${Math.round(stage.clientWidth * MAX_SCALE)}px`;
    light(null);
  },
});

// Regions

let lit = null;

function light(number) {
  lit = number;
  for (const part of document.querySelectorAll("[data-region]")) part.classList.toggle("lit", part.dataset.region === number);
  tip.hidden = true;
  shadeAround();
}

function shadeAround() {
  const part = outline.getAttribute("d") || unit.querySelector(".lit")?.getAttribute("d");
  shade.setAttribute("d", part ? `M0 0H1V1H0Z${part}` : "");
}

const linkOf = (number) => document.querySelector(`a[data-region="${number}"]`);
const regionAt = (event) => event.target.closest?.("[data-region]")?.dataset.region ?? null;

function showTip(event) {
  light(selecting() ? null : regionAt(event));
  if (lit === null) return;
  tip.firstElementChild.textContent = linkOf(lit).querySelector(".detail-words").textContent;
  tip.hidden = false;
  const bounds = stage.getBoundingClientRect();
  tip.style.left = `${clamp(event.clientX - bounds.x + 14, 0, bounds.width - tip.offsetWidth)}px`;
  tip.style.top = `${clamp(event.clientY - bounds.y + 18, 0, bounds.height - tip.offsetHeight)}px`;
}

// Boxes, as left, top, right and bottom from 0 to 1

let box = null;
let corner = null;
let pressed = null;

function pointOf(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(unit.getScreenCTM().inverse());
  return [clamp(x, 0, 1), clamp(y, 0, 1)];
}

const spanning = ([x0, y0], [x1, y1]) => [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];

function draw(edges) {
  box = edges;
  outline.setAttribute("d", box ? `M${box[0]} ${box[1]}H${box[2]}V${box[3]}H${box[0]}Z` : "");
  shadeAround();
}

function select(on) {
  toggle.setAttribute("aria-pressed", on);
  viewer.classList.toggle("selecting", on);
  corner = null;
  draw(null);
}

function addBox() {
  const edges = box;
  select(false);
  if (edges[2] - edges[0] >= MIN_BOX && edges[3] - edges[1] >= MIN_BOX) addToQuery("box", `${edges.map((edge) => +edge.toFixed(3))}@${source}`);
}

function steerBox(event) {
  const direction = DIRECTIONS[event.key];
  if (!selecting() || !(direction || event.key === "Enter" || event.key === "Escape")) return;
  event.preventDefault();
  if (event.key === "Enter" && box) return addBox();
  if (!direction || !box) return select(false);
  const next = [...box];
  direction.forEach((sign, axis) => {
    const step = clamp(sign * BOX_STEP, event.shiftKey ? BOX_STEP * 2 + box[axis] - box[axis + 2] : -box[axis], 1 - box[axis + 2]);
    next[axis + 2] += step;
    if (!event.shiftKey) next[axis] += step;
  });
  draw(next);
  status.textContent = viewer.dataset.boxMessage.replace(/\{(\d)\}/g, (_, edge) => Math.round(box[edge] * 100));
}

if (source) {
  let pointerType;
  stage.addEventListener("pointerdown", (event) => {
    pointerType = event.pointerType;
    pressed = !event.button && drawsBox(event) ? pointOf(event) : null;
  });
  addEventListener("pointermove", (event) => {
    if (pressed && view.dragged) {
      light(null);
      draw(spanning(pressed, pointOf(event)));
    } else if (corner) draw(spanning(corner, pointOf(event)));
    else if (event.pointerType === "mouse" && !event.buttons && stage.contains(event.target)) showTip(event);
  });
  addEventListener("pointerup", () => {
    if (pressed && view.dragged && box) addBox();
    pressed = null;
  });
  stage.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && light(null));
  stage.addEventListener("click", (event) => {
    if (view.dragged) return;
    if (selecting()) {
      // Two clicks give opposite corners, for those who can't drag.
      draw(spanning(corner ?? pointOf(event), pointOf(event)));
      if (corner) addBox();
      else corner = pointOf(event);
      return;
    }
    const region = tip.contains(event.target) ? lit : regionAt(event);
    // A finger can't hover, so its first tap shows the words and its second chooses.
    if (pointerType === "touch" && (region !== lit || tip.hidden)) showTip(event);
    else if (region !== null) {
      linkOf(region).click();
      tip.hidden = true;
    }
  });
  viewer.addEventListener("keydown", steerBox, { capture: true });
  toggle.addEventListener("click", () => {
    select(!selecting());
    if (!selecting()) return;
    draw(spanning([0.3, 0.3], [0.7, 0.7]));
    stage.focus();
    status.textContent = viewer.querySelector(".select-help").textContent;
  });

  const details = document.querySelector("#details");
  for (const name of ["pointerover", "focusin"]) details.addEventListener(name, (event) => light(regionAt(event)));
  for (const name of ["pointerleave", "focusout"]) details.addEventListener(name, () => light(null));
  addEventListener("keydown", (event) => event.key === "Escape" && light(null));
  details.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-region]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    addToQuery("region", `${link.dataset.region}@${source}`);
  });
  // The outlines may come later, in the same reply as the list of details.
  const placeOutlines = () => shade.after(...details.querySelectorAll(".outlines path"));
  details.addEventListener("htmx:afterSwap", placeOutlines);
  placeOutlines();
}
