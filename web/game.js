// A game in progress: a history of moves, and a cursor into it.

/**
 * @typedef {import("./positions.js").Step} Step
 * @typedef {import("./positions.js").Position} Position
 * @typedef {{depth: number, states: number, tried: number, finds?: import("./finds.js").Find[]}} Progress
 *   A generator's preview has `finds`, and none of the counts.
 * @typedef {{status: "found", steps: Step[], notation?: string, unproved?: Unproved | null}} Found
 * @typedef {Found | {status: "lost", reason: string | null} | {status: "unknown", reason: string}} SolveResult
 *
 * @typedef {object} Unproved What is known of a route that is not proved shortest.
 * @property {number} lowerBound No route is shorter than this.
 * @property {string | null} reason Why more time would not help, if it would not.
 *
 * @typedef {object} Plan What is claimed of a history that a search has laid out.
 * @property {number} from The claims hold from this move on.
 * @property {boolean} isBack Whether it leads back to the start, and not to a goal.
 * @property {Unproved | null} unproved
 * @property {string} [notation]
 *
 * @typedef {object} RequestOptions
 * @property {boolean} [isBack] Whether a search is for the start, in place of a goal.
 * @property {AbortSignal} [signal]
 * @property {(progress: Progress) => void} [onProgress]
 * @property {number} [proofMs] When a search settles for a route that is not proved. By default, within a second.
 *
 * @typedef {object} Engine Runs the rules. A route is the ids of some moves from the start.
 * @property {(route: number[]) => Promise<Position>} position
 * @property {(route: number[], options: RequestOptions) => Promise<SolveResult>} solve A route to a goal.
 * @property {(route: number[]) => number | undefined} goalDistance The length of a shortest one, if it is known
 *   without a search. Infinity means that there is none.
 * @property {(route: number[]) => Promise<import("./walking.js").WalkGraph>} walks
 * @property {boolean} [startsElsewhere] Whether the game begins away from the model's own start.
 */

export class Game {
  /** The moves that were made, and then those that can be redone. @type {Step[]} */
  history = [];
  /** How many of them were made. */
  cursor = 0;
  /** It lasts for as long as the history does. @type {Plan | undefined} */
  plan;
  /** The last solution that was found: its claims hold from `from` on. @type {Found & {from: number} | undefined} */
  #solution;

  /**
   * @param {Engine} engine
   * @param {Position} position The start.
   */
  constructor(engine, position) {
    this.engine = engine;
    this.position = position;
  }

  get made() {
    return this.history.slice(0, this.cursor);
  }

  get route() {
    return this.made.map((step) => step.id);
  }

  /** The length of the best route to a goal that is known, if any is, and whether it is proved shortest. */
  get goalDistance() {
    const [length, cached] = [this.engine.goalDistance(this.route), this.#cachedSolution()];
    if (length !== undefined) return { length, isProved: true };
    return cached && { length: lengthOf(cached.steps), isProved: !cached.unproved };
  }

  /**
   * @param {number} cursor
   * @param {Step[]} history
   */
  async goTo(cursor, history = this.history) {
    const clamped = Math.max(0, Math.min(history.length, cursor));
    this.position = await this.engine.position(history.slice(0, clamped).map((step) => step.id));
    if (history !== this.history) this.plan = undefined;
    [this.history, this.cursor] = [history, clamped];
  }

  /** Makes a route the moves ahead. @type {(found: Found, isBack: boolean) => void} */
  layOut({ steps, notation, unproved = null }, isBack) {
    this.history = [...this.made, ...steps];
    this.plan = { from: this.cursor, isBack, unproved, notation };
  }

  /** The moves to redo are kept if this is the first of them. @param {Step} step */
  play(step) {
    return this.goTo(this.cursor + 1, this.history[this.cursor]?.id === step.id ? this.history : [...this.made, step]);
  }

  /**
   * A route to a goal. It is cached, so following it costs no further search, and never leads in a circle.
   * @param {RequestOptions} options
   * @returns {Promise<SolveResult>}
   */
  async solve(options) {
    const cached = !options.isBack && this.#cachedSolution();
    if (cached) return cached;
    const result = await this.engine.solve(this.route, options);
    return result.status === "found" ? this.#cache(result, options) : result;
  }

  /**
   * Searches again from here, and keeps the shorter route and the higher bound. Abort it before the game changes.
   * @param {Found} known
   * @param {RequestOptions} options
   * @returns {Promise<Found>}
   */
  async improve(known, options) {
    const result = await this.engine.solve(this.route, options);
    options.signal?.throwIfAborted();
    const lowerBound = known.unproved?.lowerBound ?? 0;
    if (result.status !== "found") return { ...known, unproved: { lowerBound, reason: result.reason } };
    if (!result.unproved) return this.#cache(result, options);
    const unproved = { ...result.unproved, lowerBound: Math.max(lowerBound, result.unproved.lowerBound) };
    const best = lengthOf(result.steps) < lengthOf(known.steps) ? result : known;
    return this.#cache({ ...best, unproved: unproved.lowerBound < lengthOf(best.steps) ? unproved : null }, options);
  }

  /** Keeps a route from here, if it leads to a goal. @type {(found: Found, options: RequestOptions) => Found} */
  #cache(found, { isBack }) {
    if (!isBack) this.#solution = { ...found, steps: [...this.made, ...found.steps], from: this.cursor };
    return found;
  }

  /** @returns {Found | undefined} */
  #cachedSolution() {
    const solution = this.#solution;
    if (!solution || this.cursor < solution.from) return undefined;
    if (this.route.some((id, index) => solution.steps[index]?.id !== id)) return undefined;
    const { steps, notation, unproved } = solution;
    const lowerBound = Math.max(0, (unproved?.lowerBound ?? 0) - lengthOf(steps.slice(solution.from, this.cursor)));
    const rest = steps.slice(this.cursor);
    // A limit that was met farther from the goal may not be met here.
    const reason = this.cursor === solution.from ? (unproved?.reason ?? null) : null;
    return { status: "found", steps: rest, notation, unproved: unproved && { lowerBound, reason } };
  }
}

/** @param {Step[]} steps */
export function lengthOf(steps) {
  return steps.reduce((sum, step) => sum + step.cost, 0);
}
