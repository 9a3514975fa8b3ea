// A picture that is chosen, dropped or pasted anywhere on the page joins the query, or is described on that page.
import { queryString } from "./form.js";

const searchForm = document.getElementById("picture-search");
const dropForm = document.getElementById("picture-describe") ?? searchForm;
const hasFiles = (event) => event.dataTransfer.types.includes("Files");
const showTarget = (on) => document.body.classList.toggle("dropping", on);

function send(form) {
  if (!form.elements.picture.files.length) return;
  if (form === searchForm) form.action = `${form.action.split("?")[0]}?${queryString()}`;
  document.body.classList.add("sending");
  form.submit();
}

function take(event, files) {
  if (!files.length) return;
  event.preventDefault();
  const first = new DataTransfer();
  first.items.add(files[0]);
  dropForm.elements.picture.files = first.files;
  send(dropForm);
}

for (const form of new Set([searchForm, dropForm])) form.elements.picture.addEventListener("change", () => send(form));
document.querySelector("[data-choose-picture]").addEventListener("click", () => searchForm.elements.picture.click());

document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  showTarget(true);
});
document.addEventListener("dragleave", (event) => event.relatedTarget || showTarget(false));
document.addEventListener("drop", (event) => {
  showTarget(false);
  take(event, event.dataTransfer.files);
});
// Word processors put a picture of copied text on the clipboard beside the text.
document.addEventListener("paste", (event) => {
  const isText = event.target.matches?.("input, textarea") && event.clipboardData.types.includes("text/plain");
  if (!isText) take(event, event.clipboardData.files);
});
addEventListener("pageshow", () => {
  document.body.classList.remove("sending");
  searchForm.reset();
});
