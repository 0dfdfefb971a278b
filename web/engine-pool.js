// Workers that each run an engine. As on the server, one is ended when its request is cancelled, and its memory with it.

import { serveJobs, startEngine } from "./engine-worker.js";
import { isAnswer } from "./messages.js";

const MAX_IDLE_WORKERS = 2;
/** A worker's memory never shrinks, so one that has grown past this is not kept. */
const MAX_IDLE_BYTES = 128 << 20;
/** A search gets an eighth of the device's memory, within these many megabytes. */
const [MIN_MEGABYTES, MAX_MEGABYTES] = [64, 1024];
/** For a browser that does not say how much it has. */
const ASSUMED_GIGABYTES = 4;

const scriptPolicy = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("unmaze", { createScriptURL: String });

/** The address of one of our own scripts, in the form that the page's security policy asks for. @type {(url: string) => string} */
export function trustedScript(url) {
  return scriptPolicy?.createScriptURL(url) ?? url;
}

/** @param {string} cause What the browser said. */
function crashError(cause) {
  return new Error(
    /stack|recursion/i.test(cause)
      ? "this model nests too deeply for a browser; the `unmaze` command has no such limit"
      : "the engine stopped, most likely because the browser had no more memory for it",
  );
}

export class EnginePool {
  #load;
  /** @type {Promise<{bytes: ArrayBuffer, module: WebAssembly.Module}> | undefined} */
  #engine;
  /** @type {Worker[]} */
  #idle = [];
  #script = URL.createObjectURL(new Blob([`(${serveJobs})(${startEngine})`], { type: "text/javascript" }));

  /** @param {() => Promise<ArrayBuffer>} load Gives the engine's code. It is called at the first request. */
  constructor(load) {
    this.#load = load;
  }

  /** @type {(request: object, listener: import("./messages.js").Listener, carries?: boolean) => Promise<any>} */
  ask(request, listener, carries = false) {
    return this.call("ask", new TextEncoder().encode(JSON.stringify(request)).buffer, listener, carries);
  }

  /**
   * Calls an export of the engine. With `carries`, a page that it writes may hold a copy of the engine.
   * @type {(name: string, input: ArrayBuffer, listener: import("./messages.js").Listener, carries?: boolean) => Promise<any>}
   */
  async call(name, input, listener, carries = false) {
    this.#engine ??= this.#load().then(async (bytes) => ({ bytes, module: await WebAssembly.compile(bytes) }));
    const { bytes, module } = await this.#engine.catch((error) => {
      this.#engine = undefined;
      throw error;
    });
    listener.signal?.throwIfAborted();
    const worker = this.#idle.pop() ?? new Worker(trustedScript(this.#script));
    const gigabytes = /** @type {any} */ (navigator).deviceMemory ?? ASSUMED_GIGABYTES;
    const megabytes = Math.max(MIN_MEGABYTES, Math.min(MAX_MEGABYTES, 128 * gigabytes));
    worker.postMessage({ module, name, input, megabytes, carried: carries ? bytes : undefined });
    const { last, bytes: held } = await responseFrom(worker, listener).catch((error) => {
      worker.terminate();
      throw error;
    });
    if (held < MAX_IDLE_BYTES && this.#idle.length < MAX_IDLE_WORKERS) this.#idle.push(worker);
    else worker.terminate();
    isAnswer(last, listener);
    return last.answer;
  }
}

/**
 * The last message of a job, and the size of the worker's memory after it. It fails if the worker is of no more use.
 * @param {Worker} worker
 * @param {import("./messages.js").Listener} listener
 * @returns {Promise<{last: import("./messages.js").Message, bytes: number}>}
 */
function responseFrom(worker, { signal, onProgress }) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const abort = () => reject(signal?.reason);
  signal?.addEventListener("abort", abort);
  worker.onerror = () => reject(crashError(""));
  worker.onmessage = ({ data: { json, bytes, crash } }) => {
    const message = json && JSON.parse(json);
    if (!message) reject(crashError(crash));
    else if (message.panic) reject(new Error(`unmaze has a fault: ${message.panic}`));
    else if (!message.progress) resolve({ last: message, bytes });
    else if (!signal?.aborted) onProgress?.(message.progress);
  };
  return promise.finally(() => signal?.removeEventListener("abort", abort));
}
