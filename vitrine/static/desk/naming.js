// Saves a group's name as soon as it is typed. Enter goes on to the next group.

import { post } from "./posting.js";

const forms = [...document.querySelectorAll("form[data-naming]")];
const inputOf = (form) => form.querySelector("[name=name]");

forms.forEach((form, index) => {
  const input = inputOf(form);
  const output = form.querySelector("output");
  const report = (text, failed) => {
    output.value = text;
    output.classList.toggle("error", failed);
  };
  input.addEventListener("input", () => report("", false));
  input.addEventListener("change", () =>
    post(form, form.action, () => [["name", input.value]]).then(
      () => report(form.dataset.saved, false),
      (error) => report(error.message, true),
    ),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (forms[index + 1]) inputOf(forms[index + 1]).select();
  });
});
