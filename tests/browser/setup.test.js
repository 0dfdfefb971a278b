// Entering a position: by painting, pasting and dropping.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  FLOES,
  MARKUP,
  cells,
  eventually,
  launch,
  onEachDevice,
  press,
  ready,
  serve,
  shows,
  stroke,
  upload,
  visit,
} from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const [browser, server] = await Promise.all([launch(), serve()]);
after(() => Promise.all([browser.close(), server.stop()]));
const scenario = onEachDevice(browser, server.url);

/** Waits until the painted cells hold these symbols. @type {(page: Page, symbols: string) => Promise<void>} */
function holds(page, symbols) {
  const read = () => page.locator("[data-symbol]").evaluateAll((all) => all.map((it) => it.dataset.symbol).join(""));
  return eventually(read, symbols.replaceAll("/", ""));
}

/** Chooses a tool, and makes a stroke through each list of cells. @type {(page: Page, tool: string, ...strokes: string[]) => Promise<void>} */
async function paint(page, tool, ...strokes) {
  await press(page, tool);
  for (const names of strokes) await stroke(page, cells(names));
}

/** @type {(page: Page, message: string | RegExp) => Promise<void>} */
async function solves(page, message) {
  await shows(page, ".problems:not(.pending)", "Ready");
  await press(page, "Solve");
  await shows(page, ".message", message);
}

scenario("a warehouse is cleared, resized and painted, and says what is wrong meanwhile", "sokoban", async (page) => {
  await press(page, "Set up");
  await press(page, "Clear");
  await shows(page, ".problems", "there is no keeper");
  for (const name of ["Remove a row", "Remove a row", "Remove a row", "Remove a column"]) await press(page, name);
  await paint(page, "a box", "c2 d2");
  await paint(page, "the keeper", "b3", "b2");
  await paint(page, "a target", "f2");
  await holds(page, "#######/#@$$ .#/#     #/#######");
  await shows(page, ".problems", "the boxes number 2, but the targets 1");
  await press(page, "Solve");
  await page.reload();
  await holds(page, "#######/#@$$ .#/#     #/#######");
  await paint(page, "floor", "d2", "g2");
  await shows(page, ".problems", "the wall is open at g2");
  assert.ok(await page.locator(".faults").getAttribute("d"));
  await press(page, "Undo");
  await solves(page, "The shortest solution takes 3 moves.");
  await shows(page, ".next", /^Rpush right/);
});

scenario("each drag draws a car, and one that is drawn over goes whole", "rush-hour", async (page) => {
  await press(page, "Set up");
  await press(page, "Clear");
  await paint(page, "New: a car; A is the red one", "a3 b3", "a6 c6", "d2 d4", "c5 c6");
  await paint(page, "Move", "d2 e1");
  await holds(page, "....C./....C./AA..C./....../..D.../..D...");
  await solves(page, "takes 2 moves");
});

scenario("a block takes one drag across it", "klotski", async (page) => {
  await press(page, "Set up");
  await press(page, "Clear");
  await paint(page, "New: a piece", "b1 c2", "b5");
  await holds(page, ".AA./.AA./..../..../.B..");
  await solves(page, "takes 2 moves");
});

scenario("tiles are put in place one after another, on a board of any size", "tiles", async (page) => {
  await press(page, "Set up");
  await press(page, "Remove a row");
  await press(page, "Clear");
  await eventually(() => page.getByRole("button", { name: /^a tile: / }).count(), 5);
  for (const cell of ["a1", "b1", "c1", "c2", "b2"]) await stroke(page, cells(cell));
  await holds(page, "123/054");
  await stroke(page, cells("c2 b2"));
  await solves(page, "takes 2 moves");
});

scenario("tubes are filled", "water-sort", async (page) => {
  await press(page, "Set up");
  await press(page, "Clear");
  await paint(page, "red", "a3 a4", "b1 b2");
  await paint(page, "purple", "a1 a2");
  await shows(page, ".problems", "floats on air");
  await stroke(page, cells("b3 b4"));
  await solves(page, "takes 3 pours");
});

scenario("a cube's faces are coloured, and its net keeps its form", "rubiks-cube", async (page) => {
  await press(page, "Set up");
  await paint(page, "a colour: F", "a4 c4", "a1");
  await shows(page, ".problems", /corner/);
  await paint(page, "a colour: R", "d4 f4");
  await paint(page, "a colour: B", "g4 i4");
  await paint(page, "a colour: L", "j4 l4");
  assert.ok(await page.getByRole("button", { name: "Add a row" }).isHidden());
  await solves(page, "takes 1 turn");
  await shows(page, ".next", "top face anticlockwise");
});

scenario("a card is put in place, and changes with the one that lay there", "freecell", async (page) => {
  await press(page, "Set up");
  await paint(page, "a diamond: 2D", "b6");
  await eventually(() => page.locator("[data-symbol]").nth(17).getAttribute("data-symbol"), "5C");
  await solves(page, /takes|Not proved/);
});

scenario("thin walls are tapped, or drawn along the lines", "tilt", async (page) => {
  await press(page, "Set up");
  await press(page, "Clear");
  await paint(page, "the ball", "a1");
  await paint(page, "the goal", "c4");
  await press(page, "Thin wall");
  await stroke(page, [[345, 100]]);
  await stroke(page, [
    [155, 445],
    [345, 455],
  ]);
  await solves(page, "takes 2 moves");
});

scenario("a puzzle that the page has never seen is painted from its legend", "new:", async (page) => {
  await upload(page, "Open…", "floes.maze", Buffer.from(FLOES));
  await shows(page, "h1", "Floes");
  await press(page, "Set up");
  await paint(page, "New: a floe", "d1 e1");
  await paint(page, "the fish", "a4");
  await shows(page, ".problems", "there are 2 fish");
  await paint(page, "a rock", "e4");
  await paint(page, "the seal", "a2");
  await holds(page, "...AA/SBB.#/..C../F.C.#");
  await solves(page, "takes 3 moves");
});

scenario("pasted text is read as the command reads it, and can be undone", "sokoban", async (page) => {
  const paste = async (/** @type {string} */ text) => {
    await press(page, "Paste…");
    await page.getByLabel("The position").fill(text);
    await press(page, "Read it");
  };
  await press(page, "Set up");
  await paste("; One\n6#|#p-b.#|6#\n\n; Two\n#####\n#@$.#\n#####\n");
  await holds(page, "######/#@ $.#/######");
  await shows(page, ".field small", "2 in pasted text");
  await paste("#####/#.$@#/#####");
  await holds(page, "#####/#.$@#/#####");
  await paste(`#####/#?$@#/#####`);
  await shows(page, ".notice", /^That cannot be read(?!.*no file).*\?/);
  await holds(page, "#####/#.$@#/#####");
  await press(page, "Undo");
  await solves(page, "takes 2 moves");
});

scenario("a pasted maze of blocks is painted with blocks, until its painting is reset", "maze", async (page) => {
  await press(page, "Set up");
  await press(page, "Paste…");
  await page.getByLabel("The position").fill("#####/#S..#/#.#.#/#..G#/#####");
  await press(page, "Read it");
  await holds(page, "#####/#S..#/#.#.#/#..G#/#####");
  assert.equal(await page.getByRole("button", { name: "Thin wall" }).count(), 0);
  await paint(page, "wall", "c2");
  await holds(page, "#####/#S#.#/#.#.#/#..G#/#####");
  await press(page, "Reset board");
  await holds(page, "#####/#S..#/#.#.#/#..G#/#####");
});

scenario("lamps at the edge are no wall", "lights-out", async (page) => {
  await press(page, "Set up");
  await press(page, "Clear");
  await holds(page, ".".repeat(25));
});

scenario("a file that is opened again keeps its painting", "new:", async (page) => {
  await upload(page, "Open…", "floes.maze", Buffer.from(FLOES));
  await shows(page, "h1", "Floes");
  await press(page, "Set up");
  await paint(page, "the fish", "a4");
  await upload(page, "Open…", "floes.maze", Buffer.from(FLOES));
  await page.reload();
  await shows(page, ".problems", "there are 2 fish");
});

scenario("a picture of a maze is dropped on the page, and a text is pasted there", "maze", async (page) => {
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(70, 70);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    for (const [index, symbol] of [
      ...("#.#####" + "#.....#" + "#####.#" + "#.....#" + "#.#####" + "#.....#" + "#####.#"),
    ].entries()) {
      pen.fillStyle = symbol === "#" ? "black" : "white";
      pen.fillRect((index % 7) * 10, Math.floor(index / 7) * 10, 10, 10);
    }
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([await canvas.convertToBlob()], "scan.png"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await shows(page, ".field small", "1 in scan.png");
  await solves(page, "takes 18 moves");
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "1,1,1,1\r\n1,S,G,1\r\n1,1,1,1\r\n");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await holds(page, "####/#SG#/####");
});

scenario("an array is set element by element", "hanoi", async (page) => {
  await press(page, "Set up");
  for (const disc of [2, 3, 4, 5, 6, 7, 8]) await page.getByLabel(`peg ${disc}`).selectOption("4");
  await solves(page, "takes 1 move");
});

scenario("a legend's words and a board's symbols stay text", "new:", async (page) => {
  const source = `param b = words "x y"\nlegend b { "x" means "${MARKUP}"\nother means "${MARKUP}2" }\nvar n = 0\nexpect b[a1] == "x" else "{b[a1]}"`;
  await upload(page, "Open…", "odd.maze", Buffer.from(source));
  await shows(page, "h1", "odd");
  await press(page, "Set up");
  await shows(page, ".palette", MARKUP);
  await page.getByLabel("Another symbol").fill("<img>");
  await stroke(page, cells("a1"));
  await shows(page, ".problems", "<img>");
  assert.equal(await page.locator("img").count(), 1);
});

test("the keyboard alone paints, draws a piece and undoes", async () => {
  const { page, close } = await visit(browser, `${server.url}#rush-hour`);
  await ready(page);
  await press(page, "Set up");
  await press(page, "Clear");
  await page.locator(".easel").focus();
  const keys = "ArrowDown ArrowDown Shift+ArrowRight ArrowRight ArrowUp Shift+ArrowDown ArrowRight x x Control+z";
  for (const key of keys.split(" ")) await page.keyboard.press(key);
  await holds(page, "....../..B.../AABx../....../....../......");
  await close();
});
