// The shortest walk to a cell, by breadth-first search.

import { distance } from "./geometry.js";

/**
 * @typedef {import("./positions.js").Step} Step
 * @typedef {Step & {walk: import("./positions.js").Walk, target: number | null}} WalkEdge Null ends the walk.
 * @typedef {{root: number, edgesOf: (state: number) => WalkEdge[]}} WalkGraph
 */

/** The farthest that a point of a cell is from its centre, with room for its corners. */
const CELL_REACH = 71;

/** @type {(graph: WalkGraph, point: number[]) => Step[]} */
export function walkTo({ root, edgesOf }, point) {
  /** @typedef {{edge: WalkEdge, before: Link | undefined}} Link */
  /** A map is iterated in order of insertion, so it is also the queue. @type {Map<number, Link | undefined>} */
  const links = new Map([[root, undefined]]);
  /** @type {Link | undefined} */
  let best;
  let nearest = CELL_REACH;
  for (const [state, before] of links) {
    for (const edge of edgesOf(state)) {
      const [[x, y], gap] = [edge.walk.to, distance(edge.walk.to, point)];
      const isOnCell = Math.max(Math.abs(x - point[0]), Math.abs(y - point[1])) <= 50;
      if (isOnCell && gap < nearest && edge.target !== root) [best, nearest] = [{ edge, before }, gap];
      if (edge.target !== null && !links.has(edge.target)) links.set(edge.target, { edge, before });
    }
  }
  const steps = [];
  for (let link = best; link; link = link.before) steps.push(link.edge);
  return steps.reverse();
}
