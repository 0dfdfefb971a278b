// Looks up the moves of a key, a tap or a drag. Which inputs a move takes is decided in crates/render/src/controls.
//
// Each lookup gives the matching moves. A single one is played; several are passed back as `candidates` next time.

import { centreOf, cosine, covers, distance, sweep, vectorBetween } from "./geometry.js";

/**
 * @typedef {import("./positions.js").Move} Move
 * @typedef {import("./strokes.js").Stroke} Stroke
 */

/** The vector of each direction. */
export const HEADINGS = [
  [0, -1],
  [0, 1],
  [-1, 0],
  [1, 0],
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
];
/** A smaller shape can be touched as if it had this many pixels. */
const FINGER_PIXELS = 40;
/** A drag counts for a move if the cosine between them is more than this. */
const MIN_COSINE = 0.6;
const MIN_DEGREES = 15;

/** @type {(moves: Move[], direction: number, candidates: Move[]) => Move[]} */
export function movesForKey(moves, direction, candidates) {
  const [among, all] = [candidates, moves].map((some) => some.filter((move) => move.key === direction));
  return among.length ? among : all;
}

/**
 * What a stroke begins on, or failing that, what is too small to hit and lies just beside it.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => import("./positions.js").Rect[]} areasOf
 * @param {Stroke} stroke
 */
function touched(items, areasOf, { path: [point], pixel }) {
  const hit = items.filter((item) => covers(areasOf(item), point));
  return hit.length ? hit : items.filter((item) => covers(areasOf(item), point, FINGER_PIXELS * pixel));
}

/** @type {(moves: Move[], tap: Stroke, candidates: Move[]) => {found: Move[], isSecond: boolean}} */
export function movesForTap(moves, tap, candidates) {
  const second = touched(candidates, (move) => move.taps[1] ?? move.drops, tap);
  if (second.length) return { found: second, isSecond: true };
  return { found: touched(moves, (move) => move.taps[0] ?? move.grabs, tap), isSecond: false };
}

/** The drags that begin where a stroke does, each with its move. @param {Move[]} moves @param {Stroke} stroke */
export function dragsAt(moves, stroke) {
  const drags = moves.flatMap((move) => move.drags.map((drag) => ({ ...drag, move })));
  return touched(drags, ({ from, move }) => from ?? move.grabs, stroke);
}

/** The spins that begin there, each with how far the stroke has gone round. @param {Move[]} moves @param {Stroke} stroke */
export function spinsAt(moves, { path }) {
  return moves.flatMap((move) => {
    if (!move.spin || !covers([move.spin[0]], path[0])) return [];
    const centre = centreOf([move.spin[0]]);
    return [{ move, centre, degrees: move.spin[1], swept: sweep(path, centre) }];
  });
}

/** @template T @param {T[]} items @param {(item: T) => number} costOf */
function cheapest(items, costOf) {
  const costs = items.map((item) => Math.round(costOf(item)));
  const least = Math.min(...costs);
  return items.filter((_, index) => costs[index] === least);
}

/** A stroke drags a piece, or else turns one, or else is a swipe. @type {(moves: Move[], stroke: Stroke) => Move[]} */
export function movesForDrag(moves, stroke) {
  const { path } = stroke;
  const [end, middle] = [path[path.length - 1], path[path.length >> 1]];
  const vector = vectorBetween(path[0], end);
  const drags = dragsAt(moves, stroke).filter(({ move, shift }) =>
    move.needsDrop ? covers(move.drops, end) : cosine(shift, vector) > MIN_COSINE,
  );
  const nearest = cheapest(drags, ({ shift }) => distance(shift, vector));
  // Of two ways to one place, the stroke has followed one.
  const followed = cheapest(nearest, ({ move: { track } }) =>
    track[0]?.length > 2 ? distance(track[0][1], middle) : 0,
  );
  if (followed.length) return [...new Set(followed.map(({ move }) => move))];
  const spins = spinsAt(moves, stroke).filter(({ degrees, swept }) => swept * Math.sign(degrees) > MIN_DEGREES);
  if (spins.length) return cheapest(spins, ({ degrees, swept }) => Math.abs(degrees - swept)).map(({ move }) => move);
  const swiped = moves.filter((move) => move.takesSwipe && move.key !== null);
  const headings = HEADINGS.slice(0, swiped.some((move) => Number(move.key) > 3) ? 8 : 4);
  const [heading] = cheapest(headings, (each) => -1000 * cosine(each, vector));
  return swiped.filter((move) => move.key === HEADINGS.indexOf(heading));
}

/**
 * How far a dragged piece goes with the pointer. One that can only go along a line stays on it, within its reach.
 * @param {ReturnType<typeof dragsAt>} drags
 * @param {number[]} vector
 */
export function constrained(drags, vector) {
  const axis = drags[0].shift.map((part) => part / Math.hypot(...drags[0].shift));
  const isFree = (/** @type {(typeof drags)[0]} */ { move, shift }) =>
    move.needsDrop || move.track[0]?.length > 2 || Math.abs(cosine(shift, axis)) < 0.999;
  if (drags.some(isFree)) return vector;
  const along = (/** @type {number[]} */ [x, y]) => x * axis[0] + y * axis[1];
  const stops = [0, ...drags.map(({ shift }) => along(shift))];
  const length = Math.max(Math.min(...stops), Math.min(Math.max(...stops), along(vector)));
  return axis.map((part) => part * length);
}
