// Posts to the desk one request at a time, so that changes are saved in the order in which they were made.

let queue = Promise.resolve();
let pending = 0;

addEventListener("beforeunload", (event) => pending && event.preventDefault());

export const allSent = () => queue;

// `fields` is called when the request's turn comes, and returns pairs of name and value.
export function post(form, url, fields) {
  pending += 1;
  const reply = queue.then(() => send(form, url, fields())).finally(() => (pending -= 1));
  queue = reply.catch(() => {});
  return reply;
}

async function send(form, url, fields) {
  const body = new URLSearchParams([["csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value], ...fields]);
  const options = { method: "POST", body, headers: { Accept: "application/json" }, redirect: "error" };
  const response = await fetch(url, options).catch(() => null);
  if (response?.ok) return response.json();
  throw new Error(response?.status === 409 ? await response.text() : form.dataset.failed);
}
