// Links that carry a model, its params and a position.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import {
  MARKUP,
  MARKUP_MODEL,
  cells,
  hasPlayed,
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

const [browser, server] = await Promise.all([launch(), serve()]);
after(() => Promise.all([browser.close(), server.stop()]));
const scenario = onEachDevice(browser, server.url);

const linkOf = (content) => `${server.url}#link.1.${deflateSync(JSON.stringify(content)).toString("base64url")}`;

scenario("a link opens its level and its moves, and overwrites no draft", "sokoban", async (page) => {
  await upload(page, "Open a file of levels…", "a.xsb", Buffer.from("#######\n#@ $ .#\n#######\n"));
  await shows(page, ".field small", "1 in a.xsb");
  await ready(page);
  await stroke(page, cells("c2"));
  await hasPlayed(page, "r");
  await press(page, "Link");
  const box = await page.getByLabel("The link").boundingBox();
  assert.ok(box.y >= 0 && box.y < page.viewportSize().height, "the link is in view");
  const link = await page.getByLabel("The link").inputValue();
  await stroke(page, cells("d2"));
  await hasPlayed(page, "r R");
  const drafts = () => page.evaluate(() => Object.entries(localStorage).filter(([key]) => key.startsWith("unmaze.1.")));
  for (const name of ["sokoban (link).maze", "sokoban (link) (2).maze"]) {
    const before = await drafts();
    await page.goto(link);
    await page.waitForURL(`**/#${encodeURIComponent(`opened:${name}`)}`);
    await ready(page);
    await shows(page, ".count", "1 move");
    assert.deepEqual((await drafts()).filter(([key]) => !key.endsWith(name)).sort(), before.sort());
    // An unchanged copy would be used again.
    if (!name.includes("2")) await page.getByLabel("metric", { exact: true }).selectOption("pushes");
  }
  await page.reload();
  await press(page, "Solve");
  await shows(page, ".message", "takes 2 moves");
  await page.goto(`${server.url}#sokoban`);
  await hasPlayed(page, "r R");
});

test("a link of this version opens with its params, and its texts stay text", async () => {
  const { page, close } = await visit(
    browser,
    linkOf({ file: MARKUP, source: MARKUP_MODEL, params: { note: "mine" }, route: [0] }),
  );
  await shows(page, ".message", "Solved");
  await shows(page, ".stage text", "mine");
  assert.equal(await page.locator("img").count(), 1);
  await close();
});

test("a link that is too large, damaged or of a later version gets a message", async () => {
  const good = { file: "a.maze", source: "var n = 0", params: {}, route: [] };
  const { page, close } = await visit(browser, `${server.url}#jugs`);
  for (const [link, message] of [
    [linkOf({ ...good, source: " ".repeat(50_000_000) }), "more than the limit of 4 MB"],
    [linkOf(good).slice(0, -9), "damaged"],
    [linkOf(good).replace("link.1.", "link.2."), "later version"],
    [linkOf({ ...good, params: { board: {} } }), "damaged"],
    [linkOf(null), "damaged"],
    [`${server.url}#link.1.%%`, "damaged"],
  ]) {
    await page.goto(link);
    await shows(page, ".notice", message);
    await press(page, "Dismiss");
  }
  await shows(page, "h1", /jugs/i);
  assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), []);
  await close();
});
