// How requests reach the engine of `unmaze serve`. The static site has site-transport.js under this name.

import { isAnswer } from "./messages.js";

/**
 * @param {string} path
 * @param {RequestInit} [init]
 */
async function fetchApi(path, init) {
  const response = await fetch(`api/${path}`, init).catch((error) => {
    throw error instanceof TypeError
      ? new Error("the workbench does not answer; is `unmaze serve` still running?")
      : error;
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @returns {Promise<import("./library.js").Start>} */
export async function loadStart() {
  return (await fetchApi("start")).json();
}

/**
 * Sends a request, and reads the stream of its messages, one on each line.
 * @type {(request: import("./api.js").Request, listener: import("./messages.js").Listener) => Promise<any>}
 */
export async function send(request, listener) {
  const { body } = await fetchApi("ask", { method: "POST", body: JSON.stringify(request), signal: listener.signal });
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let partialLine = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = chunk.value.split("\n");
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop() ?? "";
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (isAnswer(message, listener)) return message.answer;
    }
  }
  throw new Error("the workbench stopped before it answered");
}

/** The text of a file, in whatever encoding it was saved. @param {Blob} file */
export async function decodeFile(file) {
  return (await fetchApi("decode", { method: "POST", body: file })).text();
}
