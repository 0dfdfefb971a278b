// Takes the pictures of the workbench in docs/images: `node tests/browser/screenshots.js [FOLDER]`.

import { join, resolve } from "node:path";
import { DEVICES, cells, launch, openModel, press, ready, serve, shows, stroke, visit } from "./harness.js";

const folder = process.argv[2] ?? resolve(import.meta.dirname, "../../docs/images");
const [browser, server] = await Promise.all([launch(), serve()]);

/**
 * @param {string} name
 * @param {string} key
 * @param {"light" | "dark"} colorScheme
 * @param {(page: import("playwright-core").Page) => Promise<void>} arrange
 */
async function take(name, key, colorScheme, arrange) {
  const { page, close } = await visit(browser, `${server.url}#${key}`, { colorScheme, reducedMotion: "reduce" });
  await arrange(page);
  await page.mouse.move(0, 0);
  await page.evaluate(() => /** @type {HTMLElement} */ (document.activeElement).blur());
  await page.screenshot({ path: join(folder, `${name}.png`) });
  await close();
}

/** Phones side by side. @param {[string, (page: import("playwright-core").Page) => Promise<void>][]} screens */
async function takePhones(screens) {
  const images = [];
  for (const [key, arrange] of screens) {
    const { page, close } = await visit(browser, `${server.url}#${key}`, { ...DEVICES.touch, reducedMotion: "reduce" });
    await ready(page);
    await arrange(page);
    images.push(`<img style="margin:6px" src="data:image/png;base64,${(await page.screenshot()).toString("base64")}">`);
    await close();
  }
  const sheet = await browser.newPage({ viewport: { width: 402 * screens.length, height: 792 } });
  await sheet.setContent(`<body style="margin:0;display:flex;background:#8b949f">${images.join("")}`);
  await sheet.screenshot({ path: join(folder, "phone.png") });
}

/** @type {(page: import("playwright-core").Page, moves: number) => Promise<void>} */
async function solveAndStep(page, moves) {
  await press(page, "Solve");
  await shows(page, ".next", "Step 1 of");
  await page.getByLabel("Moves made").fill(String(moves));
  await shows(page, ".next", `Step ${moves + 1} of`);
}

/** @param {import("playwright-core").Page} page */
async function setUp(page) {
  await press(page, "Set up");
  await shows(page, ".palette", "move");
}

try {
  await take("gallery", "", "light", (page) => shows(page, ".card", "Cast Disk"));
  await take("workbench", "klotski", "light", async (page) => {
    await openModel(page);
    await shows(page, ".figures", "Traps");
    await page.getByLabel("Distance").check();
    await solveAndStep(page, 38);
  });
  await take("workbench-dark", "doomsday", "dark", async (page) => {
    await shows(page, ".graph .summary", "nearest");
    await solveAndStep(page, 6);
  });
  await takePhones([
    ["rush-hour", (page) => setUp(page).then(() => stroke(page, cells("a1 b1")))],
    ["rush-hour", (page) => solveAndStep(page, 0)],
    ["rubiks-cube", setUp],
    ["cast-disk", (page) => solveAndStep(page, 5)],
  ]);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
