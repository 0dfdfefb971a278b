// Talking to the server. Every question carries the whole draft, and hanging up cancels it.

/**
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {{file: string, line: number, column: number, length: number}} Place
 * @typedef {{message: string, place: Place | null, notes: string[], hints: string[]}} Mistake
 */

/** What is wrong with a draft. */
class Mistakes extends Error {
  /** @param {Mistake[]} mistakes */
  constructor(mistakes) {
    super(mistakes[0].message);
    this.mistakes = mistakes;
  }
}

/**
 * Any failure, as mistakes to show. Being cancelled is none.
 * @param {unknown} error
 * @returns {Mistake[]}
 */
export function mistakesOf(error) {
  if (error instanceof Mistakes) return error.mistakes;
  const { name, message } = /** @type {Error} */ (error);
  return name === "AbortError" ? [] : [{ message, place: null, notes: [], hints: [] }];
}

/**
 * @param {string} route
 * @param {RequestInit} [request]
 */
export async function call(route, request) {
  const response = await fetch(`/api/${route}`, request).catch((error) => {
    throw error instanceof TypeError
      ? new Error("the workbench does not answer; is `unmaze serve` still running?")
      : error;
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {"check" | "position" | "steps" | "solve" | "graph" | "analyze" | "page"} task
 * @param {Draft} draft
 * @param {import("./game.js").Watch & {route?: number[]}} options
 * @returns {Promise<any>} Each task has its own shape of answer.
 */
export async function ask(task, draft, { route = [], signal, onProgress } = {}) {
  const { body } = await call("ask", { method: "POST", body: JSON.stringify({ task, draft, route }), signal });
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const reply of lines.map((line) => JSON.parse(line))) {
      signal?.throwIfAborted();
      if (reply.mistakes) throw new Mistakes(reply.mistakes);
      if (!reply.progress) return reply.answer;
      onProgress?.(reply.progress);
    }
  }
  throw new Error("the workbench stopped before it answered");
}

/** The text of a file, in whatever encoding it was saved. @param {File} file */
export async function textOf(file) {
  return (await call("decode", { method: "POST", body: file })).text();
}

/** A kind of job of which only the latest matters. */
export class Latest {
  #controller = new AbortController();

  /** Cancels the last job, and gives the signal for the next. */
  begin() {
    this.cancel();
    return (this.#controller = new AbortController()).signal;
  }

  cancel() {
    this.#controller.abort();
  }
}
