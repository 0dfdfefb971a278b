// The requests of the page. Every one carries the whole draft, and aborting it cancels the work.

import { DraftError } from "./messages.js";
import { send } from "./transport.js";

/**
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {import("./messages.js").Mistake} Mistake
 * @typedef {"check" | "position" | "steps" | "walks" | "boards" | "solve" | "back" | "graph" | "analyze" | "source" | "page" | "generate" | "book"} Task
 * @typedef {{route?: number[], proofMs?: number, design?: object, book?: {paper: string | null}}} TaskInput
 * @typedef {import("./game.js").RequestOptions & TaskInput} TaskOptions
 * @typedef {{task: Task, draft: Draft} & TaskInput} Request As crates/workbench/src/request.rs reads it.
 */

/**
 * Any error, as mistakes to show. An aborted request has none.
 * @param {unknown} error
 * @returns {Mistake[]}
 */
export function mistakesOf(error) {
  if (error instanceof DraftError) return error.mistakes;
  const { name, message } = /** @type {Error} */ (error);
  return name === "AbortError" ? [] : [{ message, place: null, notes: [], hints: [] }];
}

/** Where a mistake is, if that is in a file of levels. @param {Mistake} mistake */
export function placeText({ place }) {
  return place && place.file !== "--set" && !/\.maze$|^</.test(place.file) ? `${place.file}, line ${place.line}: ` : "";
}

/** Each task has its own type of reply. @type {(task: Task, draft: Draft, options?: TaskOptions) => Promise<any>} */
export function runTask(task, draft, { route = [], proofMs, design, book, signal, onProgress } = {}) {
  return send({ task, draft, route, proofMs, design, book }, { signal, onProgress });
}

/** A series of requests in which each aborts the one before. */
export class LatestRequest {
  #controller = new AbortController();

  /** Aborts the last request, and gives the signal for the next. */
  start() {
    this.cancel();
    return (this.#controller = new AbortController()).signal;
  }

  cancel() {
    this.#controller.abort();
  }
}
