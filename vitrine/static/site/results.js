// Until the page is scrolled, pictures below the screen load only as far as a budget goes.
// loading="lazy" alone reaches thousands of pixels down, which is most of a page of results.

const BUDGET_BYTES = 450_000;

const fetched = () => performance.getEntriesByType("resource").reduce((sum, entry) => sum + entry.transferSize, 0);

function load(work) {
  const picture = work.querySelector("img");
  work.classList.add("due");
  if (!picture) return;
  picture.loading = "eager";
  return picture.decode().catch(() => null);
}

const release = () => document.body.classList.remove("frugal");
for (const name of ["scroll", "resize", "beforeprint"]) addEventListener(name, release, { once: true });
if (scrollY) release();

const works = [...document.querySelectorAll(".work")];
const visible = works.filter((work) => work.getBoundingClientRect().top < innerHeight);
await Promise.all(visible.map(load));
for (const work of works.slice(visible.length)) if (fetched() < BUDGET_BYTES) await load(work);
