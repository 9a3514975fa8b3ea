export const form = document.getElementById("query");
export const input = document.getElementById("words");

export const queryString = () => new URLSearchParams([...new FormData(form)]).toString();

// Searches for what is in the bar together with these [name, value] pairs.
export function searchWith(pairs) {
  location.assign(`${form.action}?${new URLSearchParams([...new FormData(form), ...pairs])}`);
}
