// Points and rectangles.

/** @typedef {import("./positions.js").Rect} Rect */

/** @param {Rect[]} rects */
export function boundingBox(rects) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y, width, height] of rects) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return [left, top, right - left, bottom - top];
}

/** @param {Rect[]} rects */
export function centreOf(rects) {
  const [x, y, width, height] = boundingBox(rects);
  return [x + width / 2, y + height / 2];
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** The vector from one point to another. @type {(from: number[], to: number[]) => number[]} */
export function vectorBetween(from, to) {
  return [to[0] - from[0], to[1] - from[1]];
}

/** The cosine of the angle between two vectors. @type {(a: number[], b: number[]) => number} */
export function cosine(a, b) {
  return (a[0] * b[0] + a[1] * b[1]) / (Math.hypot(...a) * Math.hypot(...b) || 1);
}

/** The degrees, clockwise, through which a path goes round a centre. @type {(path: number[][], centre: number[]) => number} */
export function sweep(path, centre) {
  const angles = path.map(([x, y]) => (Math.atan2(y - centre[1], x - centre[0]) * 180) / Math.PI);
  return angles.slice(1).reduce((sum, angle, index) => sum + ((angle - angles[index] + 540) % 360) - 180, 0);
}

/**
 * Whether a point is in one of some rectangles, each taken to be at least `minSide` wide and high.
 * @type {(rects: Rect[], point: number[], minSide?: number) => boolean}
 */
export function covers(rects, [x, y], minSide = 0) {
  return rects.some(
    ([left, top, width, height]) =>
      Math.abs(2 * (x - left) - width) <= Math.max(width, minSide) &&
      Math.abs(2 * (y - top) - height) <= Math.max(height, minSide),
  );
}
