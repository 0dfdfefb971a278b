// Where the cells of a painting lie, on squares, hexagons or triangles. It agrees with the model's picture.

import { distance } from "./geometry.js";
import { heightOf, isGap, placeOf } from "./painting.js";

/**
 * @typedef {import("./painting.js").Painting} Painting
 * @typedef {import("./painting.js").BoardForm} BoardForm
 */

/** The distance between neighbours. The centre of the first cell is at this distance along both axes. */
export const CELL = 100;
const HALF_ROOT_3 = Math.sqrt(3) / 2;

/** The first triangle of a drawing points up. @type {(form: BoardForm, painting: Painting, cell: number) => boolean} */
export function pointsDown({ style }, painting, cell) {
  if (style !== "triangles") return false;
  const [own, first] = [cell, painting.cells.findIndex((symbol) => symbol !== " ")].map((each) =>
    placeOf(painting, each),
  );
  return (own[0] + own[1] + first[0] + first[1]) % 2 === 1;
}

/** @type {(form: BoardForm, painting: Painting, cell: number) => number[]} */
export function centreOfCell(form, painting, cell) {
  const [y, x] = placeOf(painting, cell);
  const centre =
    form.style === "hexes"
      ? [x / 2, y * HALF_ROOT_3]
      : form.style === "triangles"
        ? [x * HALF_ROOT_3, 1.5 * y + (pointsDown(form, painting, cell) ? 0 : 0.5)]
        : [x, y];
  return centre.map((part) => (part + 1) * CELL);
}

/** The corners of a cell, `inset` within its edges. @type {(form: BoardForm, painting: Painting, cell: number, inset: number) => number[][]} */
export function cornersOf(form, painting, cell, inset) {
  const sides = form.style === "hexes" ? 6 : form.style === "triangles" ? 3 : 4;
  const [[x, y], radius] = [centreOfCell(form, painting, cell), (CELL / 2 - inset) / Math.cos(Math.PI / sides)];
  const first = sides === 4 ? Math.PI / 4 : pointsDown(form, painting, cell) ? Math.PI : 0;
  const angles = Array.from({ length: sides }, (_, corner) => first + (2 * Math.PI * corner) / sides);
  return angles.map((angle) => [x + radius * Math.sin(angle), y - radius * Math.cos(angle)]);
}

/** The cell at a point, or the nearest to it. @type {(form: BoardForm, painting: Painting, point: number[]) => number} */
export function cellAt(form, painting, point) {
  if (form.style !== "hexes" && form.style !== "triangles") {
    const [column, row] = [painting.width, heightOf(painting)].map((count, axis) =>
      Math.max(0, Math.min(count - 1, Math.round(point[axis] / CELL) - 1)),
    );
    return row * painting.width + column;
  }
  const gaps = painting.cells.map((_, cell) =>
    isGap(form, painting, cell) ? Infinity : distance(centreOfCell(form, painting, cell), point),
  );
  return gaps.indexOf(Math.min(...gaps));
}
