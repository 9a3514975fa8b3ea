// Completions under the query bar, as an ARIA combobox.
import { form, input, searchWith } from "./form.js";

const PAUSE_MS = 90;

const list = document.getElementById("suggestions");
let timer;
let request;

const active = () => list.querySelector("[aria-selected=true]");

function show(html) {
  list.innerHTML = html;
  list.hidden = !list.children.length;
  input.setAttribute("aria-expanded", !list.hidden);
  input.removeAttribute("aria-activedescendant");
}

function cancel() {
  clearTimeout(timer);
  request?.abort();
}

function close() {
  cancel();
  show("");
}

async function suggest() {
  request = new AbortController();
  try {
    const reply = await fetch(`${form.dataset.suggestions}?${new URLSearchParams({ q: input.value })}`, { signal: request.signal });
    show(reply.ok ? await reply.text() : "");
  } catch {
    // Overtaken by more typing, or offline: the search itself needs no suggestions.
  }
}

function choose(option) {
  input.value = "";
  close();
  searchWith([[option.dataset.name, option.dataset.value]]);
}

input.setAttribute("role", "combobox");
input.setAttribute("aria-autocomplete", "list");
input.setAttribute("aria-controls", list.id);
show("");

input.addEventListener("input", () => {
  cancel();
  if (input.value.trim()) timer = setTimeout(suggest, PAUSE_MS);
  else close();
});
input.addEventListener("blur", close);
input.addEventListener("keydown", (event) => {
  if (list.hidden || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    // The field itself is one of the stops.
    const stops = [null, ...list.children];
    const next = stops.at((stops.indexOf(active()) + step) % stops.length);
    for (const option of list.children) option.setAttribute("aria-selected", option === next);
    input.setAttribute("aria-activedescendant", next?.id ?? "");
  } else if (event.key === "Enter" && active()) choose(active());
  else if (event.key === "Escape") close();
  else return;
  event.preventDefault();
});
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", (event) => {
  const option = event.target.closest("[role=option]");
  if (option) choose(option);
});
