// Fills a box with rows of pictures, choosing those that need least cropping.

const SIDE = 72;
// What a picture gives up, beside the logarithm of its crop, for each place that it stands down the list.
const RANK_COST = 0.03;

// `pictures` are [address, width over height], best first.
export function fill(box, pictures) {
  const { clientWidth: width, clientHeight: height } = box;
  if (!width || !height || !pictures.length) return;
  const pool = [...pictures];
  const length = pool.reduce((sum, [, ratio]) => sum + ratio, 0);
  const count = Math.max(1, Math.min(Math.round(height / SIDE), Math.floor(Math.sqrt((length * height) / width) + 0.15)));
  const rows = Array.from({ length: count }, () => takeRow(pool, (width * count) / height)).filter((row) => row.length);
  if (box.dataset.shown === String(rows)) return;
  box.dataset.shown = rows;
  box.replaceChildren(...rows.map(draw));
}

function takeRow(pool, room) {
  const row = [];
  while (pool.length && (room > 0.35 || !row.length)) {
    const costs = pool.map(([, ratio], rank) => rank * RANK_COST + (room - ratio > 0.6 ? 0 : Math.abs(Math.log(ratio / room))));
    row.push(...pool.splice(costs.indexOf(Math.min(...costs)), 1));
    room -= row.at(-1)[1];
  }
  return row;
}

function draw(pictures) {
  const row = document.createElement("div");
  for (const [src, ratio] of pictures) row.appendChild(Object.assign(new Image(), { src, alt: "" })).style.flexGrow = ratio * 100;
  return row;
}
