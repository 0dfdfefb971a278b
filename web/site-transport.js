// How requests reach the engine of the static site, which runs in the browser. It stands in for transport.js there.

import { EnginePool, trustedScript } from "./engine-pool.js";

const MAX_FILE_BYTES = 32 << 20;

/** @param {string} name */
async function fetchFile(name) {
  const response = await fetch(name).catch(() => undefined);
  if (!response?.ok) throw new Error(`${name} cannot be loaded; check the connection, and try again`);
  return response;
}

const pool = new EnginePool(async () => {
  const engine = await (await fetchFile("engine.wasm")).arrayBuffer();
  // It fetches every file, so it waits until the engine has come. Over plain HTTP there is none, and nothing is kept.
  navigator.serviceWorker?.register(trustedScript("service-worker.js")).catch(() => {});
  return engine;
});
/** It also reads files, generates and prints. Its fonts and tables would keep a player waiting. */
const fullPool = new EnginePool(async () => (await fetchFile("full-engine.wasm")).arrayBuffer());

/** @type {typeof import("./transport.js").loadStart} */
export async function loadStart() {
  return (await fetchFile("start.json")).json();
}

/** @type {typeof import("./transport.js").send} */
export function send(request, listener) {
  if (request.task === "generate" || request.book?.paper) return fullPool.ask(request, listener);
  return pool.ask(request, listener, ["page", "book"].includes(request.task));
}

/** @type {typeof import("./transport.js").decodeFile} */
export async function decodeFile(file) {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(`this is larger than the workbench's limit of ${MAX_FILE_BYTES >> 20} MB`);
  return fullPool.call("decode", await file.arrayBuffer(), {});
}
