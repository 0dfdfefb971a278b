// Workers that each run an engine. As on the server, one is ended when its request is cancelled, and its memory with it.

import { serveJobs, startEngine } from "./engine-worker.js";
import { DraftError, isAnswer } from "./messages.js";

const MAX_IDLE_WORKERS = 2;
/** A worker's memory never shrinks, so it is kept only after a request that took less than this. */
const MAX_REUSED_MS = 1000;
/** A search gets an eighth of the device's memory, within these many megabytes. */
const [MIN_MEGABYTES, MAX_MEGABYTES] = [64, 1024];
/** For a browser that does not say how much it has. */
const ASSUMED_GIGABYTES = 4;

const scriptPolicy = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("unmaze", { createScriptURL: String });

/** The address of one of our own scripts, in the form that the page's security policy asks for. @type {(url: string) => string} */
export function trustedScript(url) {
  return scriptPolicy?.createScriptURL(url) ?? url;
}

/** @param {boolean} isStackFull */
function crashError(isStackFull) {
  return new Error(
    isStackFull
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
    const [worker, began] = [this.#idle.pop() ?? new Worker(trustedScript(this.#script)), performance.now()];
    const gigabytes = /** @type {any} */ (navigator).deviceMemory ?? ASSUMED_GIGABYTES;
    const megabytes = Math.max(MIN_MEGABYTES, Math.min(MAX_MEGABYTES, 128 * gigabytes));
    worker.postMessage({ module, name, input, megabytes, carried: carries ? bytes : undefined });
    let isFinished = true;
    try {
      return await answerFrom(worker, listener);
    } catch (error) {
      isFinished = error instanceof DraftError;
      throw error;
    } finally {
      const isKept = isFinished && performance.now() - began < MAX_REUSED_MS && this.#idle.length < MAX_IDLE_WORKERS;
      if (isKept) this.#idle.push(worker);
      else worker.terminate();
    }
  }
}

/** @type {(worker: Worker, listener: import("./messages.js").Listener) => Promise<any>} */
function answerFrom(worker, listener) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const abort = () => reject(listener.signal?.reason);
  listener.signal?.addEventListener("abort", abort);
  worker.onerror = () => reject(crashError(false));
  worker.onmessage = ({ data }) => {
    try {
      if (typeof data !== "string") throw crashError(data.isStackFull);
      const message = JSON.parse(data);
      if (isAnswer(message, listener)) resolve(message.answer);
    } catch (error) {
      reject(error);
    }
  };
  return promise.finally(() => listener.signal?.removeEventListener("abort", abort));
}
