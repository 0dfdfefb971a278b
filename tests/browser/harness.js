// Runs the real binary, and drives its pages in headless Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../target");
export const UNMAZE = resolve(process.env.UNMAZE ?? join(target, "debug/unmaze"));
/** Long enough for a debug build on a busy machine. */
const TIMEOUT_MS = Number(process.env.TIMEOUT_MS ?? 120_000);

/** Removed when this process exits. */
export const tempDir = mkdtempSync(join(tmpdir(), "unmaze-browser-"));
process.on("exit", () => rmSync(tempDir, { recursive: true, force: true }));

// Chromium refuses to start its sandbox as root.
const LAUNCH = {
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  chromiumSandbox: process.getuid?.() !== 0,
};

export function launch() {
  return chromium.launch(LAUNCH);
}

/** A browser that keeps its storage in a folder. @param {string} profile @param {object} options */
export function launchWithProfile(profile, options) {
  return chromium.launchPersistentContext(profile, { ...LAUNCH, ...options });
}

/** Starts `unmaze serve` on a free port. @param {string[]} args */
export async function serve(...args) {
  const server = spawn(UNMAZE, ["serve", "--port", "0", ...args], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit").then(() => ["the server ended"]);
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  const url = /http:\S+/.exec(line)?.[0] ?? assert.fail(line);
  return { url, pid: server.pid, stop: () => server.kill() };
}

/**
 * Opens a page with storage of its own. Closing it fails if it logged an error or requested another URL.
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 860 }, ...options });
  context.setDefaultTimeout(TIMEOUT_MS);
  const page = await context.newPage();
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error.stack)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on(
    "request",
    (request) =>
      request.url().includes(url.split("#")[0]) ||
      request.url().startsWith("blob:") ||
      errors.push(`requested ${request.url()}`),
  );
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(url);
  const close = async () => {
    await context.close();
    assert.deepEqual(errors, []);
  };
  return { page, close };
}

/**
 * Waits until an element shows a text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export async function shows(page, selector, text) {
  const found = page.locator(selector).filter({ hasText: text }).first();
  await found
    .waitFor()
    .catch(async () => assert.fail(`${selector} lacks ${text}: ${await page.locator(selector).allTextContents()}`));
}

/** @type {(page: Page, name: string) => Promise<void>} */
export function press(page, name) {
  const control = page.getByRole("button", { name, exact: true }).last();
  return page.evaluate(() => navigator.maxTouchPoints).then((fingers) => (fingers ? control.tap() : control.click()));
}

/** Plays `count` hints, and returns their labels. @type {(page: Page, count: number) => Promise<string>} */
export async function followHints(page, count) {
  let moves = "";
  for (let made = 1; made <= count; made++) {
    await page.keyboard.press("h");
    moves += await page.locator(".next:visible strong").textContent();
    await page.keyboard.press("h");
    await shows(page, ".count", new RegExp(`^${made} `));
  }
  return moves;
}

export const DEVICES = {
  mouse: {},
  touch: { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true },
};

/** Waits until the workbench has checked its draft, and found no mistake. @param {Page} page */
export function ready(page) {
  return page.locator(".model .badge.good").waitFor({ state: "attached" });
}

/** Shows the model's text, if it is not shown. @param {Page} page */
export async function openModel(page) {
  await ready(page);
  if (await editorOf(page).isHidden()) await press(page, "Model");
}

/**
 * Drags through some points of the picture that is shown, or taps one. A page that has a touch screen gets a finger.
 * @param {Page} page
 * @param {number[][]} points
 * @param {() => Promise<unknown>} [beforeRelease]
 */
export async function stroke(page, points, beforeRelease) {
  const scene = page.locator(".stage .scene:visible");
  await scene.scrollIntoViewIfNeeded();
  const [hasTouch, [first, ...rest]] = await scene.evaluate((element, points) => {
    const matrix = /** @type {SVGSVGElement} */ (element).getScreenCTM() ?? undefined;
    const pixels = points.map((point) => new DOMPoint(...point).matrixTransform(matrix)).map(({ x, y }) => ({ x, y }));
    return /** @type {const} */ ([navigator.maxTouchPoints > 0, pixels]);
  }, points);
  if (!hasTouch) {
    await page.mouse.move(first.x, first.y);
    await page.mouse.down();
    for (const { x, y } of rest) await page.mouse.move(x, y, { steps: 3 });
    await beforeRelease?.();
    return page.mouse.up();
  }
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [first] });
  for (const point of rest) await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [point] });
  await beforeRelease?.();
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await session.detach();
}

/** The centres of some cells, such as `a1 c2`. @param {string} names */
export function cells(names) {
  return names.split(" ").map((name) => [100 * (name.charCodeAt(0) - 96), 100 * Number(name.slice(1))]);
}

/** Waits until the moves made are just these. @type {(page: Page, labels: string) => Promise<void>} */
export async function hasPlayed(page, labels) {
  const made = () =>
    [...document.querySelectorAll(".steps :is(.made, .now)")].map((chip) => chip.firstChild?.textContent).join(" ");
  await eventually(() => page.evaluate(made), labels);
}

/** A model whose every text would run a script if it were ever taken as markup. */
export const MARKUP = "</script><img src=x onerror=alert(1)><!--";
export const MARKUP_MODEL = `# ${MARKUP}
puzzle "${MARKUP}"
counts "${MARKUP}"
param note = "${MARKUP}"    # ${MARKUP}
var n: 0..1 = 0
move go "${MARKUP}" says "${MARKUP}" { n = 1 }
goal n == 1
view { text([0, 0], note) }
`;

export const COUNTER = `puzzle "Counter"
param target = 10
var n: 0..99 = 1
move add "+1" { require n < target; n += 1 }
move double "*2" { require 2 * n <= target; n *= 2 }
goal n == target
`;

export const editorOf = (/** @type {Page} */ page) => page.getByRole("textbox", { name: "The model" });

/** @type {(page: Page, control: string, name: string, buffer: Buffer) => Promise<void>} */
export async function upload(page, control, name, buffer) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, control)]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer });
}

/** @type {(page: Page, control: string) => Promise<string[]>} */
export async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, control)]);
  return [file.suggestedFilename(), readFileSync(await file.path(), "utf8")];
}

/** Waits until `read` gives a value. @type {(read: () => Promise<unknown>, expected: unknown) => Promise<void>} */
export async function eventually(read, expected) {
  const deadline = Date.now() + TIMEOUT_MS;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < deadline) await sleep(20);
  assert.deepEqual(await read(), expected);
}

/**
 * Gives a function that runs a test on a page of the workbench, once with a mouse and once with touch at phone size.
 * @type {(browser: import("playwright-core").Browser, url: string) => (name: string, key: string, body: (page: Page) => Promise<void>) => void}
 */
export const onEachDevice = (browser, url) => (name, key, body) => {
  for (const [device, options] of Object.entries(DEVICES)) {
    test(`${name} (${device})`, async (context) => {
      const { page, close } = await visit(browser, `${url}#${key}`, options);
      context.after(close);
      await ready(page);
      await body(page);
    });
  }
};

/** A puzzle that only the tests know. Ice slides until it meets something, and the seal must get to the fish. */
export const FLOES = `puzzle "Floes"
param sea = grid """
    S....
    .BB.#
    ..C..
    ..C.F
"""
legend sea {
    "." means "water"
    "#" means "a rock"
    "S" means "the seal"
    "F" means "the fish"
    "A".."E" means "a floe"
}
type Cell = sea.cells(except: "#")
type Floe = sea.symbols(except: ".#SF")
var seal: Cell = sea.one("S")
var floes: array[Floe] of set of Cell = [sea.find(floe) for floe in Floe]
var whistles: 0..1 = 0
expect len(sea.find("F")) == 1 else "there are {len(sea.find("F"))} fish"
move swim(d: Dir) "{d.letter}" { seal = (seal + d)?; require seal not in union(floes) }
move drift(floe: Floe, d: Dir) "{floe}{d.letter}" {
    let next = (floes[floe] + d)?
    require seal not in next and next * (union(floes) - floes[floe]) == {}
    floes[floe] = next
}
move whistle { require whistles == 0; whistles = 1 }
goal sea[seal] == "F" and whistles == 1
view {
    grid(sea)
    star(sea.find("F"))
    for floe in Floe { piece(floes[floe], white, label: floe) }
    disc(seal, grey)
    box([100, -50], orange, label: whistles, tap: whistle)
}
`;
