// Times the static site's engine in Chromium beside one native thread. See README.md.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { launch, visit } from "../tests/browser/harness.js";
import { exploreInPage, serveSite } from "../tests/site/harness.js";

const UNMAZE = process.env.UNMAZE ?? resolve(import.meta.dirname, "../target/release/unmaze");
const ROUNDS = 2;
/** A puzzle, its params, and the depth to which its states are counted. @type {[string, string[][], number | null, string?][]} */
const WORKLOADS = [
  ["hanoi", [["discs", "12"]], null],
  ["doomsday", [], 44],
  ["tiles", [["board", "0 1 2 3 / 4 5 6 7 / 8 9 10 11"]], null],
  ["peg-solitaire", [], null],
  ["water-sort", [["board", "LIADEDCBJHIL../HLGKDAGBEFHC../BFBHIEAKKLCE../JFJGAGJFICKD.."]], 27],
  ["klotski", [["board", "ABBCD/ABBCD/EFFGH/EIJKH/L.M.N/O...P"]], 11],
];
// The bundled board is too small, so this one is the first of a file.
const [boards] = process.argv.slice(2);
if (boards) WORKLOADS.push(["ricochet-robots", [], 14, boards]);

const [browser, server] = await Promise.all([launch(), serveSite()]);
const { page } = await visit(browser, `${server.url}#jugs`);

/** A model with the first level of a file written into it. @type {(source: string, file: string) => Promise<string>} */
function withFirstLevel(source, file) {
  const draft = { source, levels: { file, text: readFileSync(file, "utf8") }, level: 1 };
  return page.evaluate(async (draft) => (await import("./api.js")).runTask("source", draft), draft);
}

console.log("| Puzzle | States | One native thread | Chromium | Times as long |\n|---|--:|--:|--:|--:|");
for (const [name, settings, maxMoves, file] of WORKLOADS) {
  const model = execFileSync(UNMAZE, ["show", name], { encoding: "utf8" });
  const source = file ? await withFirstLevel(model, file) : model;
  const options = [
    ...(file ? [file, "--level", "1"] : []),
    ...settings.flatMap((pair) => ["--set", pair.join("=")]),
    ...(maxMoves ? ["--max-moves", `${maxMoves}`] : []),
  ];
  let [native, inBrowser, states] = [Infinity, Infinity, 0];
  for (let round = 0; round < ROUNDS; round++) {
    const began = performance.now();
    const { stdout } = spawnSync(UNMAZE, ["explore", name, ...options, "--threads", "1", "--json"], {
      encoding: "utf8",
    });
    native = Math.min(native, (performance.now() - began) / 1000);
    const { census, seconds } = await exploreInPage(page, source, settings, maxMoves);
    [states, inBrowser] = [JSON.parse(stdout).states, Math.min(inBrowser, seconds)];
    if (census.states !== states)
      throw new Error(`${name}: ${census.states} states in the browser, and ${states} natively`);
  }
  const times = [native, inBrowser].map((seconds) => `${seconds.toFixed(2)} s`).join(" | ");
  console.log(`| \`${name}\` | ${states.toLocaleString("en")} | ${times} | ${(inBrowser / native).toFixed(1)} |`);
}
await Promise.all([browser.close(), server.stop()]);
