// A game in progress: a line of moves, and a place along it.

/**
 * @typedef {import("./deck.js").Step} Step
 * @typedef {import("./deck.js").Position} Position
 * @typedef {{depth: number, states: number}} Progress
 * @typedef {{signal?: AbortSignal, onProgress?: (progress: Progress) => void}} Watch
 * @typedef {{status: "found", steps: Step[], notation?: string}} Found
 * @typedef {Found | {status: "lost", reason: string | null} | {status: "unknown", reason: string}} Way
 *
 * @typedef {object} Engine What knows the rules. A route is the numbers of some moves from the start.
 * @property {(route: number[]) => Promise<Position>} position
 * @property {(route: number[], watch: Watch) => Promise<Way>} solve A shortest way on.
 * @property {(route: number[]) => number | undefined} left The length of that way, if it is known without a search.
 *   Infinity says that there is none.
 */

export class Game {
  /** The moves that were made, and then those that lie ahead. @type {Step[]} */
  line = [];
  /** How many of them were made. */
  cursor = 0;
  /** The last solution that was found: it is shortest from `from` on. @type {Found & {from: number} | undefined} */
  #plan;

  /**
   * @param {Engine} engine
   * @param {Position} position The start.
   */
  constructor(engine, position) {
    this.engine = engine;
    this.position = position;
  }

  get made() {
    return this.line.slice(0, this.cursor);
  }

  get route() {
    return this.made.map((step) => step.id);
  }

  /** The length of a shortest way on, if it is known. */
  get left() {
    const planned = this.#planned();
    return this.engine.left(this.route) ?? (planned && lengthOf(planned.steps));
  }

  /**
   * @param {number} cursor
   * @param {Step[]} line
   */
  async goTo(cursor, line = this.line) {
    const clamped = Math.max(0, Math.min(line.length, cursor));
    this.position = await this.engine.position(line.slice(0, clamped).map((step) => step.id));
    [this.line, this.cursor] = [line, clamped];
  }

  /** What lay ahead is kept if this move is the next of it. @param {Step} step */
  play(step) {
    return this.goTo(this.cursor + 1, this.line[this.cursor]?.id === step.id ? this.line : [...this.made, step]);
  }

  /**
   * A shortest way on. Following it costs no further search.
   * @param {Watch} watch
   * @returns {Promise<Way>}
   */
  async way(watch) {
    const made = this.made;
    const way = this.#planned() ?? (await this.engine.solve(this.route, watch));
    if (way.status === "found") this.#plan = { ...way, steps: [...made, ...way.steps], from: made.length };
    return way;
  }

  /** @returns {Found | undefined} */
  #planned() {
    const plan = this.#plan;
    if (!plan || this.cursor < plan.from || this.route.some((id, at) => plan.steps[at]?.id !== id)) return undefined;
    return { status: "found", steps: plan.steps.slice(this.cursor), notation: plan.notation };
  }
}

/** @param {Step[]} steps */
export function lengthOf(steps) {
  return steps.reduce((sum, step) => sum + step.cost, 0);
}
