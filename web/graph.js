// The state graph, as src/serve/network.rs writes it. State 0 is the start.

/**
 * @typedef {object} Network
 * @property {boolean} isComplete
 * @property {boolean} isToGoal Whether the colours tell the distance to a goal, or else from the start.
 * @property {number[]} x
 * @property {number[]} y
 * @property {number[]} colours
 * @property {number[]} depths
 * @property {(number | null)[]} left
 * @property {number[]} degrees How many links leave each state. Links are numbered in that order.
 * @property {number[]} goals
 * @property {number[]} traps
 * @property {number[]} targets
 * @property {number[]} ids
 * @property {number[]} costs
 * @property {number[]} shortest The links of the shortest solutions.
 */

export class Graph {
  /** @param {Network} network */
  constructor(network) {
    const { degrees, targets, depths, costs, traps } = network;
    this.network = network;
    this.size = degrees.length;
    this.traps = new Set(traps);
    /** Where each state's links begin. */
    this.firsts = new Uint32Array(this.size + 1);
    /** The state that each link leaves. */
    this.sources = new Uint32Array(targets.length);
    /** For each state, the last link of a shortest route to it. */
    this.arrivals = new Int32Array(this.size).fill(-1);
    for (let state = 0, link = 0; state < this.size; this.firsts[++state] = link) {
      for (const end = link + degrees[state]; link < end; link++) {
        const to = targets[link];
        this.sources[link] = state;
        if (to > state && this.arrivals[to] < 0 && depths[state] + costs[link] === depths[to]) this.arrivals[to] = link;
      }
    }
  }

  /** The states along a route, for as long as it stays in the graph. @param {number[]} route */
  trail(route) {
    const states = [0];
    for (const id of route) {
      const state = states[states.length - 1];
      const at = this.network.ids.slice(this.firsts[state], this.firsts[state + 1]).indexOf(id);
      if (at < 0) break;
      states.push(this.network.targets[this.firsts[state] + at]);
    }
    return states;
  }

  /** A shortest route from the start. @param {number} state */
  routeTo(state) {
    const route = [];
    for (let link = this.arrivals[state]; link >= 0; link = this.arrivals[this.sources[link]]) {
      route.push(this.network.ids[link]);
    }
    return route.reverse();
  }

  /** The length of a shortest way to a goal, if this graph proves it. @param {number | undefined} state */
  left(state) {
    if (state === undefined) return undefined;
    if (this.traps.has(state)) return Infinity;
    return this.network.isComplete ? (this.network.left[state] ?? undefined) : undefined;
  }
}
