// The client of the server's API. Every request carries the whole draft, and aborting it cancels the work.

/**
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {{file: string, line: number, column: number, length: number}} Place
 * @typedef {{message: string, place: Place | null, notes: string[], hints: string[]}} Mistake
 */

/** The mistakes that the server found in a draft. */
class DraftError extends Error {
  /** @param {Mistake[]} mistakes */
  constructor(mistakes) {
    super(mistakes[0].message);
    this.mistakes = mistakes;
  }
}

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

/**
 * @param {string} path
 * @param {RequestInit} [init]
 */
export async function fetchApi(path, init) {
  const response = await fetch(`/api/${path}`, init).catch((error) => {
    throw error instanceof TypeError
      ? new Error("the workbench does not answer; is `unmaze serve` still running?")
      : error;
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Sends a `Request` of crates/workbench, and reads the stream of its `Message`s, one on each line.
 * @param {"check" | "position" | "steps" | "walks" | "boards" | "solve" | "back" | "graph" | "analyze" | "source" | "page" | "generate" | "book"} task
 * @param {Draft} draft
 * @param {import("./game.js").RequestOptions & {route?: number[], design?: object, book?: object}} options
 * @returns {Promise<any>} Each task has its own type of reply.
 */
export async function runTask(task, draft, { route = [], proofMs, design, book, signal, onProgress } = {}) {
  const request = JSON.stringify({ task, draft, route, proofMs, design, book });
  const { body } = await fetchApi("ask", { method: "POST", body: request, signal });
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let partialLine = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = chunk.value.split("\n");
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop() ?? "";
    for (const message of lines.map((line) => JSON.parse(line))) {
      signal?.throwIfAborted();
      if (message.mistakes) throw new DraftError(message.mistakes);
      if (!message.progress) return message.answer;
      onProgress?.(message.progress);
    }
  }
  throw new Error("the workbench stopped before it answered");
}

/** The text of a file, in whatever encoding it was saved. @param {Blob} file */
export async function decodeFile(file) {
  return (await fetchApi("decode", { method: "POST", body: file })).text();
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
