// Serves the static site as a plain file server would, under a sub-path and with no special headers.

import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";

export const SITE = join(process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../target"), "site");
const FOLDER = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export async function serveSite() {
  const files = new Map(readdirSync(SITE).map((name) => [FOLDER + name, readFileSync(join(SITE, name))]));
  const server = createServer(({ url }, response) => {
    const path = url === FOLDER ? `${FOLDER}index.html` : url;
    response.writeHead(files.has(path) ? 200 : 404, {
      "Content-Type": TYPES[extname(path)] ?? "application/octet-stream",
    });
    response.end(files.get(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}${FOLDER}`, files, stop };
}

/** Counts a model's states in a worker of the site's page. It gives the census, the engine's notes and the seconds. */
export function exploreInPage(page, source, settings, maxMoves) {
  return page.evaluate(
    async (input) => {
      const { EnginePool } = await import("./engine-pool.js");
      globalThis.pool ??= new EnginePool(async () => (await fetch("full-engine.wasm")).arrayBuffer());
      const began = performance.now();
      const answer = await globalThis.pool.call("explore", new TextEncoder().encode(input).buffer, {});
      return { ...answer, seconds: (performance.now() - began) / 1000 };
    },
    JSON.stringify([source, settings, maxMoves]),
  );
}
