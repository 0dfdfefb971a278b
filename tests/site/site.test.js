// The static site in a real browser. `npm run site` builds it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  UNMAZE,
  cells,
  download,
  editorOf,
  eventually,
  followHints,
  launch,
  onEachDevice,
  openModel,
  press,
  ready,
  shows,
  stroke,
  tempDir,
  upload,
  visit,
} from "../browser/harness.js";
import { SITE, serveSite } from "./harness.js";

const [browser, server] = await Promise.all([launch(), serveSite()]);
after(() => Promise.all([browser.close(), server.stop()]));
const scenario = onEachDevice(browser, server.url);

const ENDLESS =
  "var n = 0\nvar m = 0\nmove a { n += 1 }\nmove b { m += n }\nmove c { m += 1 }\ngoal m * m == 2 * n * n + 3";
const SCRAMBLE = "24 23 22 21 20/19 18 17 16 15/14 13 12 11 10/9 8 7 6 5/4 3 2 1 0";

/** A test with a mouse alone. `setUp` runs in the page before anything else. */
function onDesktop(name, key, body, setUp = () => {}) {
  test(name, async (context) => {
    const { page, close } = await visit(browser, `${server.url}#${key}`);
    context.after(close);
    await page.evaluate(setUp);
    await ready(page);
    await body(page);
  });
}

async function paste(page, text) {
  await press(page, "Set up");
  await press(page, "Paste…");
  await page.getByLabel("The position").fill(text);
  await press(page, "Read it");
  await shows(page, ".field small", "1 in");
}

scenario("a position is painted and solved", "rush-hour", async (page) => {
  await press(page, "Set up");
  await press(page, "Clear");
  for (const car of ["a3 b3", "d2 d4"]) await stroke(page, cells(car));
  await press(page, "Solve");
  await shows(page, ".message", "The shortest solution takes 2 moves.");
});

test("after one visit it works with no server, reading files and printing too", async () => {
  const own = await serveSite();
  const { page, close } = await visit(browser, own.url);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  own.stop();
  await page.goto(`${own.url}index.html#sokoban`);
  await ready(page);
  await upload(
    page,
    "Open a file of levels…",
    "a.xsb",
    Buffer.from("; \xc4\xe3\xba\xc3\r\n######\r\n#@ $.#\r\n######\r\n", "latin1"),
  );
  await shows(page, ".params", "你好");
  await page.goto(`${own.url}#tilt`);
  await ready(page);
  await press(page, "Design");
  await page.getByLabel("How many").fill("2");
  for (const [label, value] of Object.entries({ Seconds: "600", "Difficulty from": "9", "Difficulty to": "20" }))
    await page.getByLabel(label).fill(value);
  await press(page, "Generate");
  await shows(page, ".design .summary", "2 finds");
  await press(page, "Keep all");
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Save PDF")]);
  assert.match(execFileSync("pdftotext", [await file.path(), "-"], { encoding: "utf8" }), /2 puzzles/);
  await close();
});

onDesktop("the page goes on while a search runs, and Cancel ends its worker", "new:", async (page) => {
  await editorOf(page).fill(ENDLESS);
  await shows(page, "h1", "new");
  await shows(page, ".graph .summary", /nearest|of more|states/);
  await press(page, "Solve");
  await shows(page, ".message", /Searching: [\d,]+ states/);
  const busy = page.workers().length;
  await press(page, "Cancel");
  await shows(page, ".message", "The search was cancelled.");
  await eventually(async () => page.workers().length < busy, true);
  await page.locator(".moves button").first().click();
  await shows(page, ".count", "1 move");
});

onDesktop(
  "a search that fills its memory says so, and keeps its best route",
  "new:",
  async (page) => {
    await editorOf(page).fill(`puzzle "Far"\n${ENDLESS.replace(/goal.*/, "goal n * n == 1000000\nprefer n")}`);
    await shows(page, "h1", "Far");
    await press(page, "Solve");
    await shows(page, ".message", /Not proved best: 1,000 moves.*filled the 64 MB/);
    await shows(page, ".next", "not proved best");
  },
  () => Object.defineProperty(navigator, "deviceMemory", { value: 0.25 }),
);

onDesktop("a large puzzle gets a route, and a hard one its proof, on one thread", "tiles", async (page) => {
  await paste(page, SCRAMBLE);
  await press(page, "Solve");
  await shows(page, ".message", /Not proved best: \d+ moves; none has fewer/);
  await paste(page, "1 3 5 6/0 13 14 9/11 4 8 12/10 7 15 2");
  await press(page, "Solve");
  await shows(page, ".message", "The shortest solution takes 45 moves.");
});

onDesktop("a model that nests as deeply as the language allows gets an answer or a message", "new:", async (page) => {
  await editorOf(page).fill(`puzzle "Deep"\nvar n = ${"(".repeat(1900)}1${")".repeat(1900)}`);
  await eventually(
    async () => /^Deep|nests too deeply/.test((await page.locator("h1, .problems").allTextContents()).join()),
    true,
  );
  await editorOf(page).fill('puzzle "Flat"\nvar n = 1');
  await shows(page, "h1", "Flat");
});

onDesktop("an exported page carries the engine, and gives hints for Doomsday offline", "doomsday", async (page) => {
  await openModel(page);
  const file = join(tempDir, "doomsday.html");
  writeFileSync(file, (await download(page, "Export page"))[1]);
  const offline = await visit(browser, pathToFileURL(file).href, { offline: true });
  await shows(offline.page, ".count", "0 moves");
  assert.equal(await followHints(offline.page, 3), "+7/2+7");
  await offline.close();
});

test("the command puts the engine in a page only for the levels that need it", async () => {
  const [levels, file] = [join(tempDir, "levels.xsb"), join(tempDir, "levels.html")];
  const draw = (text) => {
    writeFileSync(levels, text);
    execFileSync(UNMAZE, ["draw", "sokoban", levels, "-o", file, "--wasm", join(SITE, "engine.wasm")]);
    return readFileSync(file).length;
  };
  const small = "#####\n#@$.#\n#####\n";
  assert.ok(draw(small) < 200_000);
  draw(`##########\n#@       #\n# $ $ $ $#\n# . . . .#\n#        #\n#        #\n#        #\n##########\n\n${small}`);
  const { page, close } = await visit(browser, pathToFileURL(file).href, { offline: true });
  await shows(page, ".count", "0 moves");
  await press(page, "Solve");
  await press(page, "Play through");
  await shows(page, ".tally", "1 of 2 solved");
  await close();
});
