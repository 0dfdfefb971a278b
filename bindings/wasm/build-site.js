// Builds the static site in target/site. See docs/site.md.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { startEngine } from "../../web/engine-worker.js";

const TARGET = "wasm32-unknown-unknown";
const MAX_ENGINE_BYTES = 1_500_000;
/** The files of web/ that the site has no use for, or has under another name. */
const LEFT_OUT = ["exported.js", "table-engine.js", "site-transport.js", "workbench.html"];
const SECURITY_POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; style-src 'self'; " +
  "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

const root = resolve(import.meta.dirname, "../..");
const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
const webFile = (/** @type {string} */ name) => readFileSync(join(root, "web", name), "utf8");

/** @param {string[]} options */
function buildEngine(...options) {
  // A folder of its own, since its toolchain may not be the one that builds the command.
  const folder = join(target, "wasm");
  const args = [
    "build",
    "--locked",
    "-p",
    "unmaze-wasm",
    "--profile",
    "site",
    "--target",
    TARGET,
    "--target-dir",
    folder,
  ];
  execFileSync("cargo", [...args, ...options], { cwd: root, stdio: "inherit" });
  return readFileSync(join(folder, TARGET, "site/unmaze_wasm.wasm"));
}

/** The gallery is drawn now, so that the page need not wait for the engine. @param {Buffer<ArrayBuffer>} engine */
function startOf(engine) {
  let start = "";
  const keep = (/** @type {string} */ json) => (start = JSON.stringify(JSON.parse(json).answer));
  startEngine(new WebAssembly.Module(engine), keep)("start", new Uint8Array());
  return start;
}

const engine = buildEngine();
const names = readdirSync(join(root, "web")).filter((name) => /\.(js|css|svg)$/.test(name) && !LEFT_OUT.includes(name));
const policy = `<meta http-equiv="Content-Security-Policy" content="${SECURITY_POLICY}">\n`;
/** @type {Record<string, string | Buffer>} */
const files = {
  ...Object.fromEntries(names.map((name) => [name, webFile(name)])),
  "transport.js": webFile("site-transport.js"),
  "index.html": webFile("workbench.html").replace("<title>", `${policy}<title>`),
  "start.json": startOf(engine),
  "engine.wasm": engine,
  "full-engine.wasm": buildEngine("--features", "full"),
};
const version = Object.values(files)
  .reduce((hash, content) => hash.update(content), createHash("sha256"))
  .digest("hex");
files["service-worker.js"] =
  `const VERSION = "${version}";\nconst FILES = ${JSON.stringify(Object.keys(files))};\n` +
  readFileSync(join(import.meta.dirname, "service-worker.js"), "utf8");

const site = join(target, "site");
rmSync(site, { recursive: true, force: true });
mkdirSync(site);
for (const [name, content] of Object.entries(files)) writeFileSync(join(site, name), content);
const size = gzipSync(engine, { level: 9 }).length;
console.log(`${site}: the engine is ${size.toLocaleString("en")} bytes gzipped`);
if (size > MAX_ENGINE_BYTES) throw new Error(`that is more than ${MAX_ENGINE_BYTES.toLocaleString("en")}`);
