// What an arrow key or a click means. It agrees with the terminal's rules, in src/play/controls.rs.
//
// Each gives the moves that may be meant. One is to be played; several are passed back as `narrowed` next time.

import { distance, middleOf } from "./deck.js";

/** @typedef {import("./deck.js").Move} Move */

/**
 * @param {Move[]} moves
 * @param {number} direction Up, down, left or right, from 0.
 * @param {Move[]} narrowed
 */
export function byArrow(moves, direction, narrowed) {
  const thatWay = (/** @type {Move[]} */ among) => among.filter((move) => move.direction === direction);
  const found = thatWay(narrowed).length ? thatWay(narrowed) : thatWay(moves);
  return leastSlide(found) ?? found;
}

/**
 * The shortest of some moves, if they are one declaration that takes one piece different distances.
 * @param {Move[]} moves
 */
function leastSlide(moves) {
  const isAlike = (/** @type {Move} */ { rule, grabs, drops }) =>
    rule === moves[0].rule && grabs.length && drops.length && String(grabs[0]) === String(moves[0].grabs[0]);
  if (!moves.length || !moves.every(isAlike)) return undefined;
  const reaches = moves.map(({ grabs, drops }) => Math.round(distance(middleOf(grabs), middleOf(drops))));
  const least = Math.min(...reaches);
  return least > 0 && new Set(reaches).size === moves.length ? [moves[reaches.indexOf(least)]] : undefined;
}

/**
 * @param {Move[]} moves
 * @param {number[]} point
 * @param {Move[]} narrowed
 */
export function byClick(moves, point, narrowed) {
  const [x, y] = point;
  /** @type {(among: Move[], kind: "grabs" | "drops") => Move[]} */
  const hit = (among, kind) =>
    among.filter((move) =>
      move[kind].some(([left, top, width, height]) => x >= left && x <= left + width && y >= top && y <= top + height),
    );
  const readings = [nearest(hit(narrowed, "drops"), point), hit(moves, "grabs"), hit(moves, "drops")];
  return readings.find((found) => found.length) ?? [];
}

/**
 * The move that ends nearest to a point, if there is any.
 * @param {Move[]} moves
 * @param {number[]} point
 */
function nearest(moves, point) {
  const gap = (/** @type {Move} */ move) => distance(middleOf(move.drops), point);
  return moves.toSorted((a, b) => gap(a) - gap(b)).slice(0, 1);
}
