// The messages of a response, as crates/workbench/src/reply.rs writes them.

/**
 * @typedef {{file: string, line: number, column: number, length: number}} Place
 * @typedef {{message: string, place: Place | null, notes: string[], hints: string[]}} Mistake
 * @typedef {{progress?: import("./game.js").Progress, answer?: any, mistakes?: Mistake[]}} Message
 * @typedef {Pick<import("./game.js").RequestOptions, "signal" | "onProgress">} Listener
 */

/** The mistakes that the engine found in a draft. */
export class DraftError extends Error {
  /** @param {Mistake[]} mistakes */
  constructor(mistakes) {
    super(mistakes[0].message);
    this.mistakes = mistakes;
  }
}

/** Takes one message, and says whether it is the answer. @type {(message: Message, listener: Listener) => boolean} */
export function isAnswer({ progress, mistakes }, { signal, onProgress }) {
  signal?.throwIfAborted();
  if (mistakes) throw new DraftError(mistakes);
  if (progress) onProgress?.(progress);
  return !progress;
}
