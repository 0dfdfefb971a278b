import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  MARKUP,
  MARKUP_MODEL,
  UNMAZE,
  cells,
  stroke,
  followHints,
  launch,
  press,
  tempDir,
  shows,
  visit,
} from "./harness.js";

const browser = await launch();
after(() => browser.close());

/** Exports a puzzle, and opens its page with the network off. @param {string[]} args */
function exported(...args) {
  const file = join(tempDir, "puzzle.html");
  execFileSync(UNMAZE, ["draw", ...args, "-o", file]);
  return visit(browser, pathToFileURL(file).href, { offline: true });
}

test("Cast Disk is played to its exit by hints", async () => {
  const { page, close } = await exported("cast-disk");
  assert.equal(await followHints(page, 15), "DRDRDDLULDLDRDR");
  await shows(page, ".message", "Solved in 15 moves.");
  await close();
});

test("keys and clicks move, a trap is reported, and a solution plays through", async () => {
  const { page, close } = await exported("sokoban", "#######/#@$ . #/#######");
  await page.getByLabel("Distance").check();
  await page.keyboard.press("ArrowRight");
  await shows(page, ".badge", "1 to go");
  await stroke(page, cells("d2"));
  await shows(page, ".badge", "Solved");
  await page.keyboard.press("ArrowRight");
  await shows(page, ".badge", "Dead end");
  await press(page, "Hint");
  await shows(page, ".message", "The goal cannot be reached from here.");
  await page.keyboard.press("r");
  await press(page, "Solve");
  await press(page, "Play through");
  await shows(page, ".message", "Solved in 2 moves.");
  await close();
});

/** @param {string} source */
function exportedModel(source) {
  const file = join(tempDir, "model.maze");
  writeFileSync(file, source);
  return exported(file);
}

test("an arrow takes the shortest slide, but asks between two kinds of move", async () => {
  const { page, close } = await exportedModel(`param board = grid "..../...."
var me: board.cells = a1
move slide(n in [3, 2, 1]) "slide {n}" { me = (me + right * n)? }
move climb { me = (me + down)? }
move fall { me = (me + down)? }
view { disc(me, white) }`);
  await page.keyboard.press("ArrowRight");
  await shows(page, ".steps .now", "slide 1");
  await page.keyboard.press("ArrowDown");
  await shows(page, ".message", "Which one?");
  assert.deepEqual(await page.locator(".moves button").allTextContents(), ["climb", "fall"]);
  await close();
});

test("a white shape has a border", async () => {
  const { page, close } = await exportedModel("var n = 0\nview { disc([0, 0], white) }");
  const paints = await page.locator(".stage path").evaluateAll((paths) => paths.map(({ style }) => style.cssText));
  assert.deepEqual(paints, ["stroke: rgb(139, 148, 159);", "fill: rgb(255, 255, 255);"]);
  await close();
});

test("a model's texts stay text", async () => {
  const { page, close } = await exportedModel(MARKUP_MODEL);
  await press(page, "Hint");
  for (const selector of ["h1", ".about", ".stage text", ".moves button", ".next"]) await shows(page, selector, MARKUP);
  assert.deepEqual([await page.title(), await page.locator("img").count()], [MARKUP, 0]);
  await close();
});
