// What any desk form may use: confirmation, a warning about unsaved edits, finding a group, and selecting many works.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

for (const form of document.querySelectorAll("form[data-guarded]")) {
  const warn = (event) => event.preventDefault();
  form.addEventListener("input", () => addEventListener("beforeunload", warn));
  form.addEventListener("submit", () => removeEventListener("beforeunload", warn));
}

for (const box of document.querySelectorAll("[data-find]")) {
  const menu = box.nextElementSibling;
  box.addEventListener("input", async () => {
    const text = box.value;
    const reply = await fetch(`${box.dataset.find}?${new URLSearchParams({ q: text })}`, { redirect: "error" });
    const options = await reply.text();
    if (reply.ok && text === box.value) menu.innerHTML = options;
  });
  // Enter would send the form, perhaps before the menu has the group.
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    menu.focus();
  });
}

export const boxesOf = (form) => [...form.querySelectorAll("li input[type=checkbox]:enabled")];

export function countSelected(form) {
  const counter = form.querySelector("[data-selected]");
  if (counter) counter.value = boxesOf(form).filter((box) => box.checked).length;
}

export function selectAll(form, checked) {
  for (const box of boxesOf(form)) box.checked = checked;
  countSelected(form);
}

for (const form of document.querySelectorAll("form[data-selection]")) {
  let anchor = null;
  form.addEventListener("click", (event) => {
    const which = event.target.dataset.select;
    if (which) selectAll(form, which === "all");
    const boxes = boxesOf(form);
    if (!boxes.includes(event.target)) return;
    if (event.shiftKey && boxes.includes(anchor)) {
      const [first, last] = [boxes.indexOf(anchor), boxes.indexOf(event.target)].sort((a, b) => a - b);
      for (const box of boxes.slice(first, last + 1)) box.checked = event.target.checked;
    }
    anchor = event.target;
    countSelected(form);
  });
  addEventListener("pageshow", () => countSelected(form));
}
