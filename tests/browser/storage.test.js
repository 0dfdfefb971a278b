// What the workbench keeps: across reloads and tabs, in a download, and when storage fails.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  DEVICES,
  UNMAZE,
  cells,
  launchWithProfile,
  onEachDevice,
  openModel,
  ready,
  stroke,
  download,
  editorOf,
  launch,
  press,
  serve,
  shows,
  tempDir,
  upload,
} from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const [browser, server] = await Promise.all([launch(), serve()]);
after(() => Promise.all([browser.close(), server.stop()]));

const LEVELS = Buffer.from("; Easy\n#####\n#@$.#\n#####\n\n; Long\n########\n#@ $ . #\n########\n");
const onDevices = onEachDevice(browser, server.url);

/** @type {(name: string, key: string, body: (page: Page) => Promise<void>) => void} */
const scenario = (name, key, body) => onDevices(name, key, (page) => openModel(page).then(() => body(page)));

/** @param {Page} page */
async function secondTab(page) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  await openModel(other);
  return other;
}

/** @param {Page} page */
async function openLongLevel(page) {
  await upload(page, "Open a file of levels…", "two.xsb", LEVELS);
  await shows(page, ".graph .summary", /^3 states/);
  await page.getByLabel("level", { exact: true }).selectOption("2. Long");
  await shows(page, ".graph .summary", /^14 states/);
}

scenario("a game survives a reload with its moves to redo, and each tab keeps its own", "sokoban", async (page) => {
  await openLongLevel(page);
  await press(page, "Solve");
  await shows(page, ".notation", /\w/);
  await press(page, "Step forward");
  await shows(page, ".count", /^1 move$/);
  const other = await secondTab(page);
  await shows(other, ".count", /^1 move$/);
  await press(other, "Step forward");
  await shows(other, ".count", /^2 moves$/);
  await page.reload();
  await shows(page, ".count", /^1 move$/);
  await press(page, "Play through");
  await shows(page, ".message", "Solved in 3 moves.");
  await page.getByLabel("level", { exact: true }).selectOption("1. Easy");
  await shows(page, ".count", /^0 moves$/);
});

scenario("two tabs that edit one model both keep their edit", "new:", async (page) => {
  const [source, other] = [await editorOf(page).inputValue(), await secondTab(page)];
  await editorOf(page).fill(source.replace("My maze", "First"));
  await shows(page, "h1", "First");
  await editorOf(other).fill(source.replace("My maze", "Second"));
  await shows(other, ".notice", "this one is now new (2).maze");
  await editorOf(page).fill(source.replace("My maze", "First again"));
  await shows(page, "h1", "First again");
  await Promise.all([page.reload(), other.reload()]);
  await shows(page, "h1", "First again");
  await shows(other, "h1", "Second");
  assert.ok(page.url().endsWith("#new:"));
});

scenario("a tab whose edit a later tab builds on keeps its own, even if it was away", "new:", async (page) => {
  const source = await editorOf(page).inputValue();
  await editorOf(page).fill(source.replace("My maze", "First"));
  await shows(page, "h1", "First");
  const other = await secondTab(page);
  await page.goto("about:blank");
  await editorOf(other).fill(source.replace("My maze", "Second"));
  await shows(other, "h1", "Second");
  await page.goto(other.url());
  await shows(page, "h1", "First");
  await shows(page, ".notice", "this one is now new (2).maze");
  await editorOf(await secondTab(page)).fill(source.replace("My maze", "Third"));
  await shows(page, ".notice", "this one is now new (3).maze");
  await page.reload();
  await shows(page, "h1", "First");
});

scenario("a revert can be undone, even after a reload", "cast-disk", async (page) => {
  const source = await editorOf(page).inputValue();
  await editorOf(page).fill(`${source}# mine\n`);
  await press(page, "Revert");
  await page.reload();
  await shows(page, ".model .badge", "No mistakes");
  assert.equal(await editorOf(page).inputValue(), source);
  await press(page, "Undo revert");
  assert.equal(await editorOf(page).inputValue(), `${source}# mine\n`);
});

scenario("a download solves as the page does, and one with mistakes is as typed", "sokoban", async (page) => {
  await openLongLevel(page);
  const [name, source] = await download(page, "Download");
  writeFileSync(join(tempDir, name), source);
  const answer = JSON.parse(execFileSync(UNMAZE, ["solve", join(tempDir, name), "--json"], { encoding: "utf8" }));
  assert.equal(answer.length, 3);
  await editorOf(page).fill("var broken");
  assert.deepEqual(await download(page, "Download"), ["sokoban.maze", "var broken"]);
  await shows(page, ".notice", "The file lacks the values of the controls");
});

scenario("full storage gets a message", "sokoban", async (page) => {
  await page.evaluate(() => {
    for (let size = 1 << 23, number = 0; size >= 1;) {
      try {
        localStorage.setItem(`${number++}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await editorOf(page).fill("var n = 0");
  await shows(page, ".notice", "no room to keep this edit");
});

scenario("forbidden storage gets a message, and the page still works", "new:", async (page) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const area of ["localStorage", "sessionStorage"]) Object.defineProperty(window, area, { get });
  });
  await page.reload();
  await shows(page, "h1", "My maze");
  await press(page, "R");
  await shows(page, ".notice", "cannot keep this game");
  await editorOf(page).fill((await editorOf(page).inputValue()).replace("My maze", "Mine"));
  await shows(page, ".notice", "does not let this page keep anything");
  await shows(page, "h1", "Mine");
});

for (const [device, options] of Object.entries(DEVICES)) {
  test(`a painting, a value, a collection and a game survive a restart of the browser (${device})`, async () => {
    const open = async () => {
      const context = await launchWithProfile(join(tempDir, device), options);
      const page = await context.newPage();
      await page.goto(`${server.url}#sokoban`);
      await ready(page);
      return { context, page };
    };
    const { context, page } = await open();
    await openLongLevel(page);
    await page.getByLabel("metric", { exact: true }).selectOption("pushes");
    await press(page, "Set up");
    await press(page, "the keeper");
    await stroke(page, cells("c2"));
    await press(page, "Solve");
    await press(page, "Step forward");
    await shows(page, ".count", "1 push");
    await context.close();
    const again = await open();
    await shows(again.page, ".next", /R.*Step 2 of 2 · proved shortest/);
    await shows(again.page, ".count", "1 push");
    await shows(again.page, ".field small", "2 in two.xsb");
    await again.context.close();
  });
}
