// Books: PDFs as other programs read them, the page of a collection, and the workbench's Design panel.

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
  download,
  editorOf,
  eventually,
  hasPlayed,
  launch,
  onEachDevice,
  press,
  ready,
  serve,
  shows,
  stroke,
  tempDir,
  visit,
} from "./harness.js";

const [browser, server] = await Promise.all([launch(), serve()]);
after(() => Promise.all([browser.close(), server.stop()]));
const scenario = onEachDevice(browser, server.url);

const run = (program, ...args) => execFileSync(program, args, { cwd: tempDir, encoding: "utf8" });
writeFileSync(join(tempDir, "two.txt"), `; Easy\nS.G\n\n; ${MARKUP}\nS.\n#G\n`);

/** The text of each page of a PDF, which must pass a check, embed its fonts and hold no bitmap. */
function pagesOf(file) {
  run("qpdf", "--check", file);
  const fonts = run("pdffonts", file).trim().split("\n").slice(2);
  assert.ok(fonts.length && fonts.every((line) => / yes +yes +yes /.test(line)), fonts.join("\n"));
  assert.equal(run("pdfimages", "-list", file).trim().split("\n").length, 2);
  return run("pdftotext", file, "-")
    .split("\f")
    .slice(0, -1)
    .map((page) => page.replace(/\s+/g, " "));
}

test("a PDF has the title, the rules, the puzzles and the answers, on the paper that is asked for", () => {
  run(
    UNMAZE,
    "draw",
    "tilt",
    "two.txt",
    "-o",
    "a.pdf",
    "--title",
    "Øre (2) \\",
    "--paper",
    "letter",
    "--per-page",
    "1",
  );
  const pages = pagesOf("a.pdf");
  assert.equal(pages.length, 4);
  assert.match(pages[0], /^Øre \(2\) \\ 2 puzzles.*How to play.*tilt/i);
  assert.match(pages[1], /^1 Easy/);
  assert.ok(pages[2].startsWith(`2 ${MARKUP}`), pages[2]);
  assert.match(pages[3], /^Answers.*1\. 1 .*2\. 2 .* RD /);
  assert.match(run("pdfinfo", "a.pdf"), /Title: +Øre.*JavaScript: +no.*612 x 792/s);
});

test("digits and Latin words keep their order beside Hebrew, and cells that an answer names are labelled", () => {
  run(UNMAZE, "draw", "lights-out", ".*./***/.*.", "-o", "b.pdf", "--title", "חידות 2026 and עוד");
  const [first, puzzle, answers] = pagesOf("b.pdf");
  assert.ok(
    ["2026", "and", "‘*’ is a lit lamp"].every((part) => first.includes(part)),
    first,
  );
  assert.equal([...puzzle.replace(/[^a-z3]/g, "")].sort().join(""), "3abc");
  assert.match(answers, /b2/);
});

test("a model's texts stay text in a PDF", () => {
  writeFileSync(join(tempDir, "odd.maze"), MARKUP_MODEL);
  run(UNMAZE, "draw", "odd.maze", "-o", "odd.pdf");
  for (const page of pagesOf("odd.pdf")) assert.ok(page.replaceAll(" ", "").includes(MARKUP.replaceAll(" ", "")), page);
  assert.match(run("pdfinfo", "odd.pdf"), /\(A4\)/);
});

test("the page of a collection plays each level, and remembers which are solved", async () => {
  run(UNMAZE, "draw", "tilt", "two.txt", "-o", "book.html");
  const { page, close } = await visit(browser, pathToFileURL(join(tempDir, "book.html")).href, { offline: true });
  await shows(page, ".tally", "0 of 2 solved");
  await page.keyboard.press("ArrowRight");
  await shows(page, ".tally", "1 of 2 solved");
  await page.reload();
  await eventually(() => page.locator("option").allTextContents(), ["✓ 1. Easy", `2. ${MARKUP}`]);
  for (const key of ["ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  await shows(page, ".tally", "2 of 2 solved");
  await close();
});

scenario("puzzles are generated, kept through a reload, tried and saved", "tilt", async (page) => {
  await press(page, "Design");
  await page.getByLabel("How many").fill("3");
  await page.getByLabel("Difficulty from").fill("9");
  await page.getByLabel("Difficulty to").fill("5");
  await press(page, "Generate");
  await shows(page, ".design .summary", "ends below its start");
  await page.getByLabel("Difficulty to").fill("20");
  await page.getByLabel("Seconds").fill("600");
  await press(page, "Generate");
  await shows(page, ".design .summary", "3 finds");
  for (const index of [0, 2]) await page.getByLabel("Keep", { exact: true }).nth(index).check();
  await page.reload();
  await ready(page);
  await press(page, "Design");
  await shows(page, ".design strong", "2 kept");
  const [, levels] = await download(page, "Save levels");
  assert.equal(levels.match(/^; .*in 1 way/gm).length, 2);
  assert.equal((await download(page, "Save page"))[1].match(/<script[^>]* class="level"/g).length, 2);
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Save PDF")]);
  assert.match(pagesOf(await file.path())[0], /2 puzzles/);
  await press(page, "Try");
  await press(page, "Solve");
  await shows(page, ".message", `takes ${[...levels.matchAll(/^; (\d+)/gm)][1][1]} `);
});

scenario("finds appear while the search runs, and stay when it is stopped", "tilt", async (page) => {
  await press(page, "Design");
  await page.getByLabel("How many").fill("2");
  await page.getByLabel("Seconds").fill("600");
  await press(page, "Generate");
  await eventually(() => page.locator(".find").count(), 2);
  await press(page, "Stop");
  await shows(page, ".design .summary", "Stopped");
  await page.getByLabel("Where").fill("length > 999");
  await press(page, "Generate");
  await shows(page, ".design .summary", /, [2-9] of at most/);
  await press(page, "Keep all");
  assert.ok(await page.getByRole("button", { name: "Save PDF" }).isDisabled());
  await press(page, "Stop");
  assert.ok(await page.getByRole("button", { name: "Save PDF" }).isEnabled());
  assert.equal((await download(page, "Save levels"))[1].match(/^; .*in 1 way/gm).length, 2);
});

test("the same finds are shown afresh after the rules change, and a failure to store them stays in view", async () => {
  const counter = (step) =>
    `puzzle "By ${step}"\nparam start = 0\nvar n: 0..20 = start\nmove add { require n < 8; n += ${step} }\ngoal n >= 8`;
  const { page, close } = await visit(browser, `${server.url}#new:`);
  await ready(page);
  await press(page, "Design");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("It is full", "QuotaExceededError");
    };
  });
  await page.getByLabel("Vary").fill("start=0..1");
  await page.getByLabel("How many").fill("1");
  for (const [step, length] of [
    [1, 8],
    [7, 2],
  ]) {
    await editorOf(page).fill(counter(step));
    await shows(page, "h1", `By ${step}`);
    await press(page, "Generate");
    await shows(page, ".find small", `${length} moves`);
  }
  await press(page, "Keep all");
  await press(page, "Generate");
  await shows(page, ".design .summary", "1 find");
  await shows(page, ".design strong", "1 kept, but the browser cannot store them");
  await close();
});

for (const [puzzle, wall, heading, label] of [
  ["beeline", "wax", [50, 87], "DR"],
  ["switchback", "closed", [0, 100], "D"],
]) {
  scenario(`${puzzle} is swiped and painted`, puzzle, async (page) => {
    await stroke(page, [
      [400, 300],
      [400 + heading[0], 300 + heading[1]],
    ]);
    await hasPlayed(page, label);
    await press(page, "Set up");
    await press(page, wall);
    const centre = await page.locator('[data-symbol="."]').last().getAttribute("transform");
    await stroke(page, [centre.match(/[\d.]+/g).map(Number)]);
    await eventually(() => page.locator(`[data-symbol][transform="${centre}"]`).getAttribute("data-symbol"), "#");
    await shows(page, ".problems:not(.pending)", "Ready");
  });
}
