// The engine of an exported page: a table of every state.

import { positionAt } from "./positions.js";

/**
 * @typedef {object} PageData
 * @property {import("./player.js").Caption} caption
 * @property {import("./positions.js").PositionTable} deck
 * @property {[number | null, number | null, number[]][]} links For each state: its distance to a goal, the index of
 *   the move that is its hint, and where each move leads.
 */

/**
 * @param {PageData} data
 * @returns {import("./game.js").Engine}
 */
export function tableEngine({ caption, deck: table, links }) {
  const movesOf = (/** @type {number} */ state) => table.positions[state][2].map((move) => table.moves[move]);
  const stateAfter = (/** @type {number[]} */ route) =>
    route.reduce((state, id) => links[state][2][movesOf(state).findIndex((move) => move.id === id)], 0);
  return {
    position: async (route) => positionAt(table, stateAfter(route)),
    goalDistance: (route) => (caption.hasGoal ? (links[stateAfter(route)][0] ?? Infinity) : undefined),
    async walks(route) {
      const edgesOf = (/** @type {number} */ state) =>
        movesOf(state).flatMap(({ walk, ...move }, index) =>
          walk ? [{ ...move, walk, target: walk.goesOn ? links[state][2][index] : null }] : [],
        );
      return { root: stateAfter(route), edgesOf };
    },
    async solve(route, { isBack }) {
      if (isBack) return wayBack(stateAfter(route), links, movesOf);
      const steps = [];
      let state = stateAfter(route);
      for (let hint; (hint = links[state][1]) !== null; state = links[state][2][hint]) steps.push(movesOf(state)[hint]);
      return links[state][0] === null ? { status: "lost", reason: null } : { status: "found", steps };
    },
  };
}

/**
 * A cheapest route to state 0, by Dijkstra's algorithm with a bucket for each distance.
 * @param {number} from
 * @param {PageData["links"]} links
 * @param {(state: number) => import("./positions.js").Move[]} movesOf
 * @returns {import("./game.js").SolveResult}
 */
function wayBack(from, links, movesOf) {
  /** @typedef {{state: number, step?: import("./positions.js").Step, before?: Visit}} Visit */
  /** @type {Map<number, Visit[]>} */
  const buckets = new Map([[0, [{ state: from }]]]);
  const seen = new Set();
  while (buckets.size) {
    const length = [...buckets.keys()].reduce((a, b) => Math.min(a, b));
    for (const visit of buckets.get(length) ?? []) {
      if (visit.state === 0) {
        const steps = [];
        for (let at = visit; at.step && at.before; at = at.before) steps.push(at.step);
        return { status: "found", steps: steps.reverse() };
      }
      if (seen.has(visit.state)) continue;
      seen.add(visit.state);
      for (const [index, step] of movesOf(visit.state).entries()) {
        const bucket = buckets.get(length + step.cost) ?? [];
        bucket.push({ state: links[visit.state][2][index], step, before: visit });
        buckets.set(length + step.cost, bucket);
      }
    }
    buckets.delete(length);
  }
  return { status: "lost", reason: null };
}
