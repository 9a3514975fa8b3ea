// Bruls, Huizing and van Wijk's squarified treemap.

// For sizes in descending order, rectangles [left, top, width, height] as shares of a box `aspect` times as wide as high.
export function treemap(sizes, aspect) {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const areas = sizes.map((size) => (size / total) * aspect);
  const corner = [0, 0];
  const room = [aspect, 1];
  const boxes = [];
  while (areas.length) {
    // The next strip runs along the shorter side, and takes cells for as long as that makes its worst one squarer.
    const along = room[0] < room[1] ? 0 : 1;
    const across = 1 - along;
    const depthOf = (count) => areas.slice(0, count).reduce((sum, area) => sum + area, 0) / room[along];
    const worst = (count) => Math.max(areas[0] / depthOf(count) ** 2, depthOf(count) ** 2 / areas[count - 1]);
    let count = 1;
    while (count < areas.length && worst(count + 1) <= worst(count)) count++;

    const depth = depthOf(count);
    const at = [...corner];
    for (const area of areas.splice(0, count)) {
      const size = along ? [depth, area / depth] : [area / depth, depth];
      boxes.push([at[0] / aspect, at[1], size[0] / aspect, size[1]]);
      at[along] += size[along];
    }
    corner[across] += depth;
    room[across] -= depth;
  }
  return boxes;
}
