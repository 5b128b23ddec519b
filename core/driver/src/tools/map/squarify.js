// A treemap's layout. Items are laid in rows along the shorter side, and a row grows while that makes its
// rectangles more like squares.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * @param {number[]} sizes positive and descending
 * @param {Box} box
 * @returns {Box[]} one for each size
 */
function squarify(sizes, { x, y, width, height }) {
  const scale = (width * height) / sizes.reduce((sum, size) => sum + size, 0);
  const boxes = [];
  for (let first = 0, end = 0; first < sizes.length; first = end) {
    const side = Math.min(width, height);
    let area = 0;
    for (let worst = Infinity; end < sizes.length; end++) {
      const grown = area + sizes[end] * scale;
      const square = (grown / side) ** 2;
      const ratio = Math.max((sizes[first] * scale) / square, square / (sizes[end] * scale));
      if (ratio > worst) break;
      [area, worst] = [grown, ratio];
    }
    const thickness = area / side;
    const isColumn = width >= height;
    let along = isColumn ? y : x;
    for (const size of sizes.slice(first, end)) {
      const length = (size * scale) / thickness;
      boxes.push(
        isColumn ? { x, y: along, width: thickness, height: length } : { x: along, y, width: length, height: thickness },
      );
      along += length;
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return boxes;
}
