import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  COUNTER,
  MARKUP,
  MARKUP_MODEL,
  cells,
  stroke,
  openModel,
  ready,
  download,
  editorOf,
  followHints,
  launch,
  press,
  tempDir,
  serve,
  shows,
  upload,
  visit,
} from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const [browser, server] = await Promise.all([launch(), serve()]);
after(() => Promise.all([browser.close(), server.stop()]));

/**
 * @param {string} name
 * @param {string} key The URL's hash.
 * @param {(page: Page) => Promise<void>} body
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
function scenario(name, key, body, options) {
  test(name, async (context) => {
    const { page, close } = await visit(browser, `${server.url}#${key}`, options);
    context.after(close);
    await ready(page);
    await body(page);
  });
}

scenario("edit, see an error, fix it, solve, and find the edit after a reload", "new:", async (page) => {
  await editorOf(page).fill(COUNTER.replace("n == target", "n == targte"));
  await shows(page, ".mistakes li", /line 6.*targte.*did you mean target/);
  assert.equal(await page.locator(".underlay u").textContent(), "targte");
  assert.equal(await page.locator(".highlighted .keyword").first().textContent(), "puzzle");
  await press(page, "line 6");
  await page.keyboard.type("target");
  await shows(page, "h1", "Counter");
  await shows(page, ".model .badge", "No mistakes");
  await press(page, "Solve");
  await shows(page, ".notation", "+1 *2 +1 *2");
  await press(page, "Step forward");
  await shows(page, ".count", /^1 move$/);
  await press(page, "Play through");
  await shows(page, ".message", "Solved in 4 moves.");

  await page.getByLabel("target", { exact: true }).fill("16");
  await shows(page, ".graph .summary", "16 states");
  await page.reload();
  await shows(page, ".graph .summary", "16 states");
  assert.equal(await editorOf(page).inputValue(), COUNTER);
  await press(page, "Revert");
  await shows(page, "h1", "My maze");
});

scenario("a draft that the first release stored opens with its edit, levels and level", "sokoban", async (page) => {
  await openModel(page);
  const source = `${await editorOf(page).inputValue()}# edited\n`;
  const levels = { file: "two.xsb", text: "#####\n#@$.#\n#####\n\n########\n#@ $ . #\n########\n" };
  const draft = { file: "sokoban.maze", source, params: {}, levels, level: 2 };
  // `settings` is the hash of the original's params, levels and level.
  const stored = JSON.stringify({ source: 0, settings: 785253310, draft });
  await page.evaluate((value) => localStorage.setItem("unmaze.1.sokoban", value), stored);
  await page.reload();
  await shows(page, ".graph .summary", /^14 states/);
  assert.equal(await editorOf(page).inputValue(), source);
});

scenario("choose Cast Disk in the gallery, and play it to its exit by hints", "", async (page) => {
  await page.getByRole("link", { name: "Cast Disk" }).click();
  await shows(page, ".graph .summary", "49 states");
  await shows(page, ".figures button", /^Shortest15 moves$/);
  await page.locator(".player .stage").focus();
  assert.equal(await followHints(page, 15), "DRDRDDLULDLDRDR");
  await shows(page, ".message", "Solved in 15 moves.");
});

scenario("arrow keys that come quickly are all played, and a trap is reported", "sokoban", async (page) => {
  await upload(
    page,
    "Open a file of levels…",
    "two.xsb",
    Buffer.from("; Easy\r\n#####\r\n#@$.#\r\n#####\r\n\r\n; Long\r\n########\r\n#@ $ . #\r\n########\r\n"),
  );
  await shows(page, ".graph .summary", /^3 states/);
  await page.getByLabel("level", { exact: true }).selectOption("2. Long");
  await shows(page, ".graph .summary", /^14 states/);
  await page.getByLabel("Distance").check();
  await shows(page, ".player .badge", "3 to go");
  for (let count = 0; count < 4; count++) await page.keyboard.press("ArrowRight");
  await shows(page, ".player .badge", "Dead end");
  await page.keyboard.press("h");
  await shows(page, ".message", "The goal cannot be reached from here.");
  await page.keyboard.press("u");
  await shows(page, ".message", "Solved in 3 moves.");
});

scenario("Klotski's whole graph is drawn, follows a click on the board, and takes a jump", "klotski", async (page) => {
  await shows(page, ".graph .summary", "25,955 states");
  await shows(page, ".figures button", /^Shortest81 moves$/);
  await stroke(page, cells("b4"));
  await shows(page, ".message", "Which one?");
  await stroke(page, cells("c5"));
  await shows(page, ".steps .now", "b4-c5");
  const canvas = page.locator("canvas");
  const highlighted = await canvas.getAttribute("data-state");
  assert.notEqual(highlighted, "0");

  const box = (await canvas.boundingBox()) ?? assert.fail("the canvas is hidden");
  let depth = 0;
  for (let x = 60; depth < 10; x += 10) {
    assert.ok(x < box.width, "the pointer met no state");
    await page.mouse.move(box.x + x, box.y + box.height / 2);
    depth = parseInt((await page.locator(".tip").textContent()) || "0");
  }
  await page.mouse.wheel(0, -600);
  await page.mouse.wheel(0, 600);
  await page.mouse.down();
  await page.mouse.up();
  await shows(page, ".count", `${depth} moves`);
  assert.notEqual(await canvas.getAttribute("data-state"), highlighted);
});

scenario("an endless search shows progress and is cancelled, and the game goes on", "new:", async (page) => {
  await editorOf(page).fill(
    'puzzle "Endless"\nvar n = 0\nvar m = 0\nmove a { n += 1 }\nmove b { m += n }\ngoal m * m == 2 * n * n + 3',
  );
  await shows(page, "h1", "Endless");
  await press(page, "Solve");
  await shows(page, ".message", /Searching: [\d,]+ states/);
  const cancel = page.locator(".player").getByRole("button", { name: "Cancel" });
  await page.keyboard.press("Enter");
  assert.ok(await cancel.isVisible(), "asking for the next move does not end the search for it");
  await cancel.click();
  await shows(page, ".message", "The search was cancelled.");
  await press(page, "a");
  await shows(page, ".count", "1 move");
  await shows(page, ".graph .summary", "only the nearest");
});

scenario("a hard puzzle gets hints and a route that are marked as not proved", "tiles", async (page) => {
  const scramble = "10 11 13 2 23\n20 12 18 14 24\n8 7 1 21 6\n22 3 4 15 16\n9 0 19 5 17";
  await upload(page, "Open a file of levels…", "24.txt", Buffer.from(scramble));
  await shows(page, ".stage text", "24");
  await page.getByLabel("Distance").check();
  await press(page, "Hint");
  await shows(page, ".message", /^Not proved best: \d+ moves; none has fewer than \d+\.$/);
  await shows(page, ".player .badge", /^At most \d+ to go$/);
  await press(page, "Solve");
  await shows(page, ".message", /^Not proved best.*Searching on…$/);
  await press(page, "Stop");
  await shows(page, ".message", /^Not proved best.*fewer than \d+\.$/);
  await press(page, "Solve");
  await press(page, "Step forward");
  await shows(page, ".count", /^1 move$/);
  assert.ok(await page.getByRole("button", { name: "Stop" }).isHidden());
  const slider = page.getByLabel("Moves made");
  await slider.fill((await slider.getAttribute("max")) ?? "");
  await shows(page, ".player .badge", "Solved");
});

scenario("an error deep in the rules is shown in place, with the route to it", "new:", async (page) => {
  await editorOf(page).fill("var n: 0..3 = 0\nmove up { n += 1 }\ngoal n == 3");
  await shows(page, ".mistakes li", /line 2.*reached by 3 moves/);
});

scenario("a file in UTF-16 opens, its texts stay text, and it downloads", "new:", async (page) => {
  await upload(page, "Open…", "odd.maze", Buffer.from(`\ufeff${MARKUP_MODEL.replaceAll("\n", "\r\n")}`, "utf16le"));
  for (const selector of ["h1", ".stage text", ".moves button", ".count", ".field small", ".legend"])
    await shows(page, selector, MARKUP);
  assert.equal(await page.locator("img").count(), 1);
  await page.reload();
  await shows(page, "h1", MARKUP);
  assert.deepEqual(await download(page, "Download"), ["odd.maze", MARKUP_MODEL]);
  const [name, exported] = await download(page, "Export page");
  assert.deepEqual([name, exported.startsWith("<!doctype html>")], ["odd.html", true]);
});

scenario(
  "a phone's dark window needs no scrolling sideways",
  "rush-hour",
  async (page) => {
    const measured = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).backgroundColor,
    ]);
    assert.deepEqual(measured, [360, "rgb(15, 18, 22)"]);
  },
  { viewport: { width: 360, height: 700 }, colorScheme: "dark" },
);

test("a reload shows the file as it is now, unless that would lose an edit", async (context) => {
  const file = join(tempDir, "mine.maze");
  writeFileSync(file, COUNTER);
  const fileServer = await serve(file, "--set", "target=7");
  context.after(fileServer.stop);
  const { page, close } = await visit(browser, fileServer.url);
  await shows(page, ".graph .summary", "7 states");
  await openModel(page);
  writeFileSync(file, COUNTER.replace("Counter", "Second"));
  await page.reload();
  await shows(page, "h1", "Second");
  await editorOf(page).fill(COUNTER.replace("Counter", "Edited"));
  await shows(page, "h1", "Edited");
  writeFileSync(file, COUNTER.replace("Counter", "Third"));
  await page.reload();
  await shows(page, "h1", "Edited");
  await shows(page, ".notice", "has changed since you edited it here");
  await press(page, "Revert");
  await shows(page, "h1", "Third");
  await close();
});
