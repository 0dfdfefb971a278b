// Searching for a route from the current position: its progress, its buttons, and how a result is put into words.

import { button, counted, thousands } from "./dom.js";
import { lengthOf } from "./game.js";

/**
 * @typedef {import("./game.js").Game} Game
 * @typedef {import("./game.js").Found} Found
 *
 * @typedef {object} SolverListener
 * @property {(text: string) => void} say
 * @property {() => void} improved A better route has been laid out.
 * @property {(error: unknown) => void} failed
 * @property {() => void} releaseFocus A button that has the focus is about to be hidden.
 */

/** A search that ends sooner than this shows no progress. */
const PROGRESS_DELAY_MS = 200;
/** Stopping a search loses what it has found. So a route is improved in rounds, each this many times as long. */
const ROUND_GROWTH = 3;
const FIRST_ROUND_MS = 400;

export class Solver {
  #cancel = button("Cancel", () => this.#search?.abort(), { hidden: true });
  #stop = button("Stop", () => this.stopImproving(), { class: "stop", hidden: true, title: "Keep this way" });
  buttons = [this.#cancel, this.#stop];
  /** The unit of length, in the singular and the plural. */
  unit = ["move", "moves"];
  /** @type {AbortController | undefined} */
  #search;
  /** The search for a better route than the one laid out. @type {AbortController | undefined} */
  #improvement;
  #listener;

  /** @param {SolverListener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Whether a search is long enough to have shown its progress. */
  get isBusy() {
    return !this.#cancel.hidden;
  }

  cancel() {
    this.#search?.abort();
  }

  stopImproving() {
    this.#improvement?.abort();
  }

  /** @param {HTMLElement} control */
  #hide(control) {
    if (document.activeElement === control) this.#listener.releaseFocus();
    control.hidden = true;
  }

  /**
   * A route from here. If none is found, it says why.
   * @param {Game} game
   * @param {import("./game.js").RequestOptions} options
   */
  async find(game, options = {}) {
    const { signal } = (this.#search = new AbortController());
    const show = (/** @type {string} */ text) => {
      clearTimeout(timer);
      this.#listener.say(text);
      this.#cancel.hidden = false;
    };
    const timer = setTimeout(show, PROGRESS_DELAY_MS, "Searching…");
    /** @param {import("./game.js").Progress} progress */
    const onProgress = ({ depth, states }) => show(`Searching: ${thousands(states)} states, ${thousands(depth)} deep`);
    try {
      const result = await game.solve({ ...options, signal, onProgress });
      if (result.status === "found") return result;
      this.#listener.say(result.reason ?? `The ${options.isBack ? "start" : "goal"} cannot be reached from here.`);
      return undefined;
    } finally {
      clearTimeout(timer);
      this.#hide(this.#cancel);
    }
  }

  /** Lays out a first route, and then improves it in the background. @type {(game: Game, isBack: boolean) => Promise<void>} */
  async layOut(game, isBack) {
    const found = await this.find(game, { isBack, proofMs: FIRST_ROUND_MS });
    if (!found || this.#search?.signal.aborted) return;
    if (!found.steps.length) return this.#listener.say(isBack ? "This is the start." : "It is solved.");
    game.layOut(found, isBack);
    this.#listener.say(this.describe(game, found, isBack));
    if (found.unproved && !found.unproved.reason) this.#improve(game, found, isBack);
  }

  /** @type {(game: Game, found: Found, isBack?: boolean) => string} */
  describe(game, { steps, unproved }, isBack = false) {
    const length = counted(lengthOf(steps), this.unit);
    const way = isBack ? "way back" : game.cursor ? "way from here" : "solution";
    if (!unproved) return `The shortest ${way} takes ${length}.`;
    const bound = unproved.lowerBound ? `; none has fewer than ${thousands(unproved.lowerBound)}` : "";
    return `Not proved best: ${length}${bound}. ${unproved.reason ?? ""}`.trimEnd();
  }

  /** Lays out ever better routes, until one is proved or it is stopped. @type {(game: Game, found: Found, isBack: boolean) => Promise<void>} */
  async #improve(game, found, isBack) {
    const { signal } = (this.#improvement = new AbortController());
    const { say, improved, failed } = this.#listener;
    const end = (remark = "") => {
      say(this.describe(game, found, isBack) + remark);
      this.#improvement = undefined;
      this.#hide(this.#stop);
    };
    signal.addEventListener("abort", () => end());
    this.#stop.hidden = false;
    try {
      for (let proofMs = FIRST_ROUND_MS; found.unproved && !found.unproved.reason;) {
        say(`${this.describe(game, found)} Searching on…`);
        proofMs *= ROUND_GROWTH;
        found = await game.improve(found, { signal, proofMs, isBack });
        game.layOut(found, isBack);
        improved();
      }
      end();
    } catch (error) {
      if (signal.aborted) return;
      end(` The search ended: ${/** @type {Error} */ (error).message}`);
      failed(error);
    }
  }
}
