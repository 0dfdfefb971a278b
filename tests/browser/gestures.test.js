// Playing by drag, swipe and tap, and following a route.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  DEVICES,
  FLOES,
  UNMAZE,
  cells,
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
  upload,
  visit,
} from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const [browser, server] = await Promise.all([launch(), serve()]);
after(() => Promise.all([browser.close(), server.stop()]));
const scenario = onEachDevice(browser, server.url);

scenario(
  "a car follows a drag along its lane, which shows its stops; a blocked one stays",
  "rush-hour",
  async (page) => {
    await stroke(page, cells("a3 c3"));
    await shows(page, ".message", "That move is not open.");
    await stroke(
      page,
      [
        [400, 100],
        [330, 130],
        [190, 140],
      ],
      async () => {
        await eventually(() => page.locator(".outlines .drops").count(), 2);
        const held = page.locator(".player .stage g g", { hasText: "B" });
        await eventually(() => held.evaluate((group) => group.style.transform.split(")")[0]), "translate(-200px, 0px");
      },
    );
    await hasPlayed(page, "B-2");
  },
);

scenario("a block is dragged round a corner, and one that is put back makes no move", "klotski", async (page) => {
  await stroke(page, cells("a5 b5 a5"));
  await stroke(page, cells("b4 b5 c5"));
  await hasPlayed(page, "b4-c5");
});

scenario("a peg is dragged", "peg-solitaire", async (page) => {
  await stroke(page, cells("d2 d4"));
  await stroke(page, cells("b3 d3"));
  await hasPlayed(page, "d2 down b3 right");
});

scenario("a card is dragged to a column, or tapped and then sent home", "freecell", async (page) => {
  await stroke(page, [
    [336, 340],
    [400, 500],
    [224, 0],
  ]);
  await shows(page, ".message", "That move is not open.");
  await stroke(page, [
    [112, 340],
    [300, 300],
    [448, 244],
  ]);
  await hasPlayed(page, "25");
  await stroke(page, [[448, 300]]);
  await shows(page, ".message", "Where to?");
  await stroke(page, [[600, 0]]);
  await hasPlayed(page, "25 5h");
});

scenario("a swipe anywhere walks and pushes, and a tap walks to a far cell", "sokoban", async (page) => {
  await stroke(page, cells("g7 g6"));
  await shows(page, ".message", "That move is not open.");
  await stroke(page, cells("a1 a2"));
  await hasPlayed(page, "D");
  await stroke(page, cells("f2"));
  await hasPlayed(page, "D u r r u u");
  await stroke(page, cells("a1"));
  await shows(page, ".message", "No move starts or ends there.");
});

scenario("a swipe tilts", "tilt", async (page) => {
  await stroke(page, cells("e5 e3"));
  await hasPlayed(page, "U");
});

scenario("a drag round a face turns it a quarter either way, or a half", "rubiks-cube", async (page) => {
  await stroke(page, cells("d4 e4 f4"));
  await stroke(page, cells("i4 h4 g4"));
  await stroke(page, cells("d1 e1 f1 f2 f3"));
  await hasPlayed(page, "F R' U2");
});

scenario("a tap slides a tile", "tiles", async (page) => {
  await stroke(page, cells("b2"));
  await stroke(page, cells("c2"));
  await hasPlayed(page, "D L");
});

scenario(
  "a tap on one tube and then on another pours, and a second tap puts a tube back",
  "water-sort",
  async (page) => {
    await stroke(page, [[130, 0]]);
    await shows(page, ".message", "Where to?");
    await stroke(page, [[130, -100]]);
    await eventually(() => page.locator(".outlines rect").count(), 0);
    await stroke(page, [[260, 0]]);
    await stroke(page, [[780, -200]]);
    await hasPlayed(page, "2>6");
  },
);

/** @param {Page} page */
async function playFloes(page) {
  await stroke(page, cells("c3 b3"));
  await stroke(page, [[100, -50]]);
  await stroke(page, cells("e1 d1 c1"));
  await shows(page, ".message", "That move is not open.");
  await stroke(page, cells("a3 b3"));
  await stroke(page, cells("e4"));
  await hasPlayed(page, "CL whistle R R R D D D R");
  await shows(page, ".message", "Solved in 9 moves.");
}

scenario(
  "a puzzle that the page has never seen takes drags, swipes, walks and its own button",
  "new:",
  async (page) => {
    await upload(page, "Open…", "floes.maze", Buffer.from(FLOES));
    await shows(page, "h1", "Floes");
    await playFloes(page);
  },
);

for (const [device, options] of Object.entries(DEVICES)) {
  test(`its exported page plays the same way, and finds the way back (${device})`, async () => {
    const [model, file] = ["floes.maze", "floes.html"].map((name) => join(tempDir, name));
    writeFileSync(model, FLOES);
    execFileSync(UNMAZE, ["draw", model, "-o", file]);
    const { page, close } = await visit(browser, pathToFileURL(file).href, { ...options, offline: true });
    await playFloes(page);
    await press(page, "Way back");
    await shows(page, ".message", "The start cannot be reached from here.");
    await page.getByLabel("Moves made").fill("1");
    await press(page, "Way back");
    await shows(page, ".next", /^CR.*back · proved shortest/);
    await close();
  });
}

scenario(
  "Cast Disk: from where one is stuck, the way out and the way back, a turn at a time",
  "cast-disk",
  async (page) => {
    await press(page, "Set up");
    await page.getByLabel("a", { exact: true }).selectOption("2");
    await page.getByLabel("b", { exact: true }).selectOption("1");
    await shows(page, ".preview text", "disk b: slot 1");
    await press(page, "Solve");
    await shows(page, ".next", /turn the right disk anticlockwise to slot 2.*Step 1 of 12 · proved shortest/);
    assert.equal(await page.locator(".arrows path:not(.edge)").count(), 2, "one on the disk, and one on the map");
    assert.equal(await page.locator(".trail path").count(), 2);
    await press(page, "Way back");
    await shows(page, ".next", /turn the left disk clockwise to slot 1.*Step 1 of 3 back/);
    await stroke(page, [
      [-330, -120],
      [-236, -160],
      [-140, -120],
    ]);
    await hasPlayed(page, "U");
    for (const step of [2, 3]) await page.locator(".next", { hasText: `Step ${step}` }).click();
    await shows(page, ".message", "Back at the start.");
    await shows(page, ".stage:visible text", "disk a: slot 0");
  },
);

scenario(
  "Doomsday shows its equation whole, copies it, and numbers its steps on the maze",
  "doomsday",
  async (page) => {
    const equation = "2011 +7 /2 +7 /2 +7 -5 *3 /2 +7 /2 +7 *3 -5 /2 +7 /2 +7 -5 *3 -5 *3 /2 +7 -5 *3 /2 +7 -5 = 2012";
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await press(page, "Solve");
    await shows(page, ".notation", equation);
    assert.ok(
      await page
        .locator(".notation")
        .evaluate((it) => it.scrollHeight <= it.clientHeight && it.scrollWidth <= it.clientWidth),
    );
    await press(page, "Copy");
    await eventually(() => page.evaluate(() => navigator.clipboard.readText()), equation);
    assert.deepEqual((await page.locator(".steps small").allTextContents()).slice(0, 3), [
      "middle, 2018",
      "left, 1009",
      "middle, 1016",
    ]);
    assert.equal(await page.locator(".trail text").count(), 28);
    await stroke(page, [[150, -150]]);
    await stroke(page, [
      [300, 0],
      [250, 120],
      [150, 150],
      [50, 120],
      [0, 0],
    ]);
    await hasPlayed(page, "+7 /2");
    await shows(page, ".trail .now", /^3$/);
  },
);

test("on a phone, the board, the next move and its buttons fill the screen", async () => {
  const { page, close } = await visit(browser, `${server.url}#rush-hour`, DEVICES.touch);
  await ready(page);
  await press(page, "Solve");
  await shows(page, ".next", "Step 1 of");
  const [stage, timeline] = await Promise.all(
    [".player .stage", ".timeline"].map((it) => page.locator(it).boundingBox()),
  );
  assert.ok(stage && timeline && stage.height > 390 && timeline.y + timeline.height <= 780);
  assert.ok(await page.locator(".model").isHidden());
  await close();
});

test("the keyboard alone solves, follows and goes back", async () => {
  const { page, close } = await visit(browser, `${server.url}#cast-disk`);
  await ready(page);
  await page.keyboard.press("s");
  await shows(page, ".next", "Step 1 of 15");
  for (const key of ["Enter", "Enter", "ArrowDown", "b"]) await page.keyboard.press(key);
  await shows(page, ".next", "Step 4 of 6 back");
  await page.keyboard.press("Enter");
  await hasPlayed(page, "D R D U");
  await close();
});

scenario("after a detour, the claim says from where it holds, and Enter makes the move", "tiles", async (page) => {
  await page.locator(".player .stage").press("1");
  await shows(page, ".count", /^1 move$/);
  await press(page, "Solve");
  await shows(page, ".next", "proved shortest from step 2");
  await page.keyboard.press("Enter");
  await shows(page, ".count", /^2 moves$/);
});
