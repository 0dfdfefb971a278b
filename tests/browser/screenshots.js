// Takes the pictures of the workbench in docs/images: `node tests/browser/screenshots.js [FOLDER]`.

import { join, resolve } from "node:path";
import { followHints, launch, press, serve, shows, visit } from "./harness.js";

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

try {
  await take("gallery", "", "light", (page) => shows(page, ".card", "Cast Disk"));
  await take("workbench", "klotski", "light", async (page) => {
    await shows(page, ".figures", "Traps");
    await page.getByLabel("Distance").check();
    await press(page, "Solve");
    await shows(page, ".notation", /./);
    await page.getByLabel("Moves made").fill("38");
    await shows(page, ".count", "38 moves");
    await press(page, "Hint");
    await shows(page, ".message", "Try");
  });
  await take("workbench-dark", "cast-disk", "dark", async (page) => {
    await shows(page, ".figures", "Traps");
    await page.getByLabel("Distance").check();
    await followHints(page, 6);
    await press(page, "Hint");
    await shows(page, ".message", "Try");
    await page.getByRole("textbox", { name: "The model" }).evaluate((field) => field.scrollTo(0, 34 * 20 + 8));
  });
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
