// The engine in WebAssembly, with the moves that it compiles, against the native one.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { UNMAZE, launch, tempDir, visit } from "../browser/harness.js";
import { exploreInPage, serveSite } from "./harness.js";

const [browser, server] = await Promise.all([launch(), serveSite()]);
const { page } = await visit(browser, `${server.url}#jugs`);
after(() => Promise.all([browser.close(), server.stop()]));

/** Whether the browser compiled the moves, once the layers have been found the same. */
async function agrees(source, name, maxStates = "150k") {
  const file = join(tempDir, "model.maze");
  writeFileSync(file, source);
  const native = JSON.parse(spawnSync(UNMAZE, ["explore", file, "--max-states", maxStates, "--json"]).stdout);
  const { census, notes } = await exploreInPage(page, source, [], native.radius);
  assert.deepEqual([census.layers, census.distances], [native.layers, native.distances], name);
  return notes.some((note) => note.includes("by the browser"));
}

test("every bundled model has the same layers", async () => {
  let compiled = 0;
  for (const line of execFileSync(UNMAZE, ["list", "--json"], { encoding: "utf8" }).trim().split("\n")) {
    const { name } = JSON.parse(line);
    compiled += await agrees(execFileSync(UNMAZE, ["show", name], { encoding: "utf8" }), name);
  }
  assert.ok(compiled >= 8, `only ${compiled} were compiled`);
});

test("compiled arithmetic, arrays and loops give the same layers", async () => {
  const numbers = `var a = 5\nvar b = -3
    move divide { require b != 0 and abs(b) < 900_000_000_000; a, b = a / b + 1000 * b, a % b - 7 }
    move multiply { require abs(a) < 9_000_000_000 and abs(b) < 900_000_000; a, b = a * b - 1, b + 2 }
    move clamp { a, b = min(a, b) + 1, max(a, b) - 11 }
    move shrink { a, b = b / -3 + 4, a % 1009 }`;
  const loops = `var n = 27\nvar row: array[0..9] of 0..99 = [i for i in 0..9]\nvar some: set of 0..99 = {1, 70}
    move run { let steps = 0; let x = n; while x > 1 { x = if x % 2 == 0 { x / 2 } else { 3 * x + 1 }; steps += 1 }; n = steps + row[n % 10] + 1 }
    move hop(from in some) { some = some - {from} + {(from * 7 + n) % 100}; row[from % 10] = (row[row[n % 10] % 10] + from) % 100 }`;
  for (const source of [numbers, loops]) assert.ok(await agrees(source, source, "500k"), source);
});

for (const step of ["n * 3", "n + n + n", "0 - n - n - n"]) {
  test(`an overflow in \`${step}\` is an error, after the moves have been compiled`, async () => {
    const source = `var n = 1\nvar m: 0..19999 = 0\nmove spread(to: 1..199) { require m < 100 and n == 1; m = 100 * to + m }
      move start(to: 1..99) { require m == 0 and n == 1; m = to }\nmove grow { n = ${step} }`;
    await assert.rejects(exploreInPage(page, source, [], null), /overflow/);
  });
}
