// The game in progress. A reload resumes this tab's own, and a new tab the last that was played in any.

import { hashText, read, write } from "./storage.js";

/**
 * @typedef {import("./positions.js").Step} Step
 * @typedef {import("./game.js").Plan} Plan
 * @typedef {{puzzle: number, route: number[], labels: number, cursor: number, plan?: Plan}} Stored
 *   `puzzle` and `labels` are hashes.
 */

/** The number is the version of the stored format. */
const PREFIX = "unmaze.game.1.";
/** @type {import("./storage.js").Area[]} */
const AREAS = ["sessionStorage", "localStorage"];

/** @param {Step[]} steps */
function hashLabels(steps) {
  return hashText(JSON.stringify(steps.map((step) => step.label)));
}

export class SavedGame {
  #key;
  #puzzle;
  /** The game as it was last stored, in JSON. Until there is one, another level's game is left alone. */
  #last = "";
  /** @type {{history: Step[], labels: number} | undefined} */
  #hashed;

  /**
   * @param {string} key
   * @param {import("./drafts.js").Draft} draft
   */
  constructor(key, { source, params, levels, level }) {
    this.#key = PREFIX + key;
    this.#puzzle = hashText(JSON.stringify([source, params, levels, level]));
  }

  /**
   * The moves that were made or could be redone, and how many were made, if this puzzle has any.
   * @param {(route: number[]) => Promise<{steps: Step[], notation: string}>} stepsOf
   */
  async load(stepsOf) {
    /** @type {Stored | undefined} */
    const stored = AREAS.map((area) => read(this.#key, area)).find((game) => game?.puzzle === this.#puzzle);
    if (!stored?.route.length) return undefined;
    const { steps, notation } = await stepsOf(stored.route);
    if (hashLabels(steps) !== stored.labels) throw new Error("its moves have changed");
    this.#last = JSON.stringify(stored);
    return { steps, cursor: stored.cursor, plan: stored.plan && { ...stored.plan, notation } };
  }

  /**
   * @param {import("./game.js").Game} game
   * @returns {import("./storage.js").Refusal | undefined}
   */
  save({ history, cursor, plan }) {
    if (this.#hashed?.history !== history) this.#hashed = { history, labels: hashLabels(history) };
    const [route, { labels }] = [history.map((step) => step.id), this.#hashed];
    const stored = { puzzle: this.#puzzle, route, labels, cursor, plan: plan && { ...plan, notation: undefined } };
    const json = JSON.stringify(stored);
    if (json === this.#last || !(this.#last || history.length)) return undefined;
    this.#last = json;
    return AREAS.map((area) => write(this.#key, stored, area)).find(Boolean);
  }
}
