// Pans and zooms a layer inside a stage by pointer, wheel, keys and buttons.
// The layer is resized rather than scaled, so text and outlines on it keep their size.

const STEP = 1.6;
const PAN_SHARE = 0.2;
const DRAG_PIXELS = 6;
export const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class PanZoom {
  scale = 1;
  // The point of the layer, from 0 to 1, that is in the middle of the stage.
  centre = [0.5, 0.5];
  // True from the moment a press becomes a drag until the next press, so that a click can tell.
  dragged = false;
  #pointers = new Map();

  // `extent()` is the share of the layer's width and height that has something on it. `mayPan(event)` can claim a drag.
  constructor(root, { maxScale, extent = () => [1, 1], mayPan = () => true, onChange }) {
    Object.assign(this, { root, maxScale, extent, mayPan, onChange });
    this.stage = root.querySelector(".stage");
    this.layer = root.querySelector(".layer");
    this.stage.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#move(event));
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, (event) => this.#pointers.delete(event.pointerId));
    this.stage.addEventListener("dragstart", (event) => event.preventDefault());
    this.stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.stage.addEventListener("keydown", (event) => this.#key(event));
    root.addEventListener("click", (event) => this.#command(event.target.closest("[data-key]")?.dataset.key));
    root.querySelector("[data-full-screen]").hidden = !document.fullscreenEnabled;
    root.querySelector("[data-full-screen]").addEventListener("click", () => {
      if (document.fullscreenElement) document.exitFullscreen();
      else root.requestFullscreen();
    });
    new ResizeObserver(() => this.show(this.scale, this.centre)).observe(this.stage);
  }

  show(scale, centre, { animate = false } = {}) {
    this.scale = clamp(scale, 1, this.maxScale);
    this.centre = this.extent().map((extent, axis) => {
      const slack = Math.max(0, extent - 1 / this.scale) / 2;
      return clamp(centre[axis], 0.5 - slack, 0.5 + slack);
    });
    const [left, top] = this.centre.map((at) => `${(0.5 - at * this.scale) * 100}%`);
    this.layer.classList.toggle("gliding", animate);
    Object.assign(this.layer.style, { left, top, width: `${this.scale * 100}%`, height: `${this.scale * 100}%` });
    this.root.classList.toggle("zoomed", this.scale > 1);
    this.onChange(this);
  }

  // Fills the stage with an element of the layer.
  frame(element) {
    const start = [this.scale, this.centre];
    // Headings keep their size, so the element shifts as the layer grows. A few unseen trials find where it ends up.
    for (let trial = 0; trial < 4; trial++) {
      const [part, whole] = [element, this.layer].map((each) => each.getBoundingClientRect());
      const centre = [(part.x + part.width / 2 - whole.x) / whole.width, (part.y + part.height / 2 - whole.y) / whole.height];
      this.show(Math.min(whole.width / part.width, whole.height / part.height), centre);
    }
    const end = [this.scale, this.centre];
    this.show(...start);
    // Lays it out there, so that the glide has somewhere to start from.
    this.layer.getBoundingClientRect();
    this.show(...end, { animate: true });
  }

  // Zooms so that what is under a point of the screen stays there, and then moves it by `shift` pixels.
  #zoomAt(factor, [x, y], shift = [0, 0]) {
    const stage = this.stage.getBoundingClientRect();
    const scale = clamp(this.scale * factor, 1, this.maxScale);
    const offset = [(x - stage.x) / stage.width - 0.5, (y - stage.y) / stage.height - 0.5];
    const moved = [shift[0] / stage.width, shift[1] / stage.height];
    this.show(scale, this.centre.map((at, axis) => at + offset[axis] / this.scale - (offset[axis] + moved[axis]) / scale));
  }

  #press(event) {
    if (event.button) return;
    this.dragged = false;
    this.#pointers.set(event.pointerId, { at: [event.clientX, event.clientY], pans: this.mayPan(event) });
  }

  #move(event) {
    const pointer = this.#pointers.get(event.pointerId);
    if (!pointer) return;
    const [from, to] = [pointer.at, [event.clientX, event.clientY]];
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    if (!this.dragged && distance(from, to) < DRAG_PIXELS) return;
    this.dragged = true;
    pointer.at = to;
    const other = [...this.#pointers.values()].find((each) => each !== pointer);
    if (other) this.#zoomAt(distance(to, other.at) / Math.max(distance(from, other.at), 1), other.at);
    else if (pointer.pans) this.#zoomAt(1, from, [to[0] - from[0], to[1] - from[1]]);
  }

  // At rest the wheel scrolls the page, as people expect. A trackpad's pinch arrives with ctrlKey.
  #wheel(event) {
    const engaged = this.scale > 1 || document.fullscreenElement || (event.deltaY < 0 && scrollY === 0 && "wheel" in this.root.dataset);
    if (!engaged && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = clamp(event.deltaY * (event.deltaMode ? 30 : 1), -120, 120);
    this.#zoomAt(Math.exp(-pixels * (event.ctrlKey ? 0.008 : 0.003)), [event.clientX, event.clientY]);
  }

  #key(event) {
    if (!(event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) && this.#command(event.key)) event.preventDefault();
  }

  #command(key) {
    const factor = { "+": STEP, "=": STEP, "-": 1 / STEP, 0: 0 }[key];
    const direction = this.scale > 1 && DIRECTIONS[key];
    if (factor !== undefined) this.show(this.scale * factor, this.centre, { animate: true });
    else if (direction) this.show(this.scale, this.centre.map((at, axis) => at + (direction[axis] * PAN_SHARE) / this.scale), { animate: true });
    return factor !== undefined || Boolean(direction);
  }
}
