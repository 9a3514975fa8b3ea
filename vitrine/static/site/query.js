// The query bar. Its chips are drawn by the server, and the address always holds the whole query.
import "./colours.js";
import "./pictures.js";
import "./suggestions.js";
import { form, input, queryString } from "./form.js";

// On a page that shows a picture: adds to the query and stays, so that more can be added.
let lastAddition = Promise.resolve();
export function addToQuery(name, value) {
  lastAddition = lastAddition.then(() => add(name, value));
}

async function add(name, value) {
  const params = new URLSearchParams(location.search);
  params.delete("page");
  params.append(name, value);
  const reply = await fetch(`${form.dataset.chips}?${params}`).catch(() => null);
  // The results page explains whatever went wrong, such as a limit.
  if (!reply?.ok) return location.assign(`${form.action}?${params}`);
  const parts = document.createElement("template");
  parts.innerHTML = await reply.text();
  for (const part of [...parts.content.children]) document.getElementById(part.id).replaceChildren(...part.childNodes);
  history.replaceState(null, "", `?${params}`);
  if (document.fullscreenElement) document.exitFullscreen();
}

// Turns a chip back into the text that made it.
function edit(button) {
  const text = button.dataset.edit;
  [...form.querySelectorAll("[type=hidden][name=q]")].find((field) => field.value === text).remove();
  button.closest(".chip").remove();
  input.value = `${input.value} ${text}`.trim();
  input.focus();
}

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-edit]")) edit(event.target);
  if (event.target.closest("[data-dismiss]")) document.getElementById("added").replaceChildren();
  // Links to similar works were made before the latest additions.
  const link = event.target.closest("#similar .cover-link");
  if (link) link.search = queryString();
});

input.addEventListener("keydown", (event) => {
  const chip = form.querySelector(".chip:last-of-type");
  if (event.key !== "Backspace" || input.value || event.repeat || !chip) return;
  event.preventDefault();
  if (chip.querySelector("[data-edit]")) edit(chip.querySelector("[data-edit]"));
  else chip.querySelector(".remove").focus();
});

// An empty field stays out of the address.
form.addEventListener("formdata", ({ formData }) => {
  const words = formData.getAll("q").filter((text) => text.trim());
  formData.delete("q");
  for (const text of words) formData.append("q", text);
});
