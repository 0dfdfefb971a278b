// The page that `unmaze draw -o puzzle.html` writes. With several levels, it remembers which are solved.

import { html, iconButton, paragraphs, thousands } from "./dom.js";
import { KEY_HELP, Player } from "./player.js";
import { draftEngine } from "./draft-engine.js";
import { EnginePool } from "./engine-pool.js";
import { hashText, read, write } from "./storage.js";
import { tableEngine } from "./table-engine.js";

/** The number is the version of the stored format. A level is known by a hash of its data, in whatever book. */
const SOLVED_PREFIX = "unmaze.solved.1.";

const pageLevels = [...document.querySelectorAll("script.level")].map((script) => ({
  json: script.textContent ?? "",
  title: script.getAttribute("data-title"),
  key: SOLVED_PREFIX + hashText(script.textContent ?? ""),
}));
const solvedKeys = new Set(pageLevels.map(({ key }) => key).filter((key) => read(key)));
const pagePlayer = new Player();
const levelMenu = html("select", { "aria-label": "Level" }, ...pageLevels.map(() => html("option")));
const [tally, about] = [html("span", { class: "tally", role: "status" }), html("div", { class: "about" })];
let isForgetful = false;

function showSolved() {
  for (const [index, { title, key }] of pageLevels.entries()) {
    levelMenu.options[index].text = `${solvedKeys.has(key) ? "✓ " : ""}${index + 1}${title ? `. ${title}` : ""}`;
  }
  const count = pageLevels.filter(({ key }) => solvedKeys.has(key)).length;
  const warning = isForgetful ? "; this browser cannot remember that" : "";
  tally.textContent = `${thousands(count)} of ${thousands(pageLevels.length)} solved${warning}`;
}

/** @type {EnginePool | undefined} */
let carriedPool;

/** The engine for a level that is too large for a table. @param {import("./drafts.js").Draft} draft */
function carriedEngine(draft) {
  const bytes = () => atob(document.getElementById("engine")?.textContent ?? "");
  const pool = (carriedPool ??= new EnginePool(async () => Uint8Array.from(bytes(), (it) => it.charCodeAt(0)).buffer));
  return draftEngine((task, { route, proofMs, ...listener }) => pool.ask({ task, draft, route, proofMs }, listener));
}

/** @param {number} index */
async function openLevel(index) {
  levelMenu.selectedIndex = Math.max(0, Math.min(pageLevels.length - 1, index));
  const chosen = levelMenu.selectedIndex;
  const data = JSON.parse(pageLevels[chosen].json);
  about.replaceChildren(...paragraphs(data.caption.about));
  pagePlayer.unload();
  const engine = data.draft ? carriedEngine(data.draft) : tableEngine(data);
  try {
    const start = await engine.position([]);
    if (chosen === levelMenu.selectedIndex) pagePlayer.load(data.caption, engine, start);
  } catch (error) {
    about.prepend(html("p", { role: "alert" }, `This level cannot be played: ${/** @type {Error} */ (error).message}`));
  }
}

pagePlayer.onChange = () => {
  const { key } = pageLevels[levelMenu.selectedIndex];
  if (pageLevels.length === 1 || !pagePlayer.game?.position.isSolved || solvedKeys.has(key)) return;
  solvedKeys.add(key);
  isForgetful = write(key, true) !== undefined;
  showSolved();
};
levelMenu.addEventListener("change", () => openLevel(levelMenu.selectedIndex));
document.body.append(
  html(
    "main",
    {},
    html("h1", {}, document.title),
    html(
      "div",
      { class: "row levels", hidden: pageLevels.length === 1 },
      iconButton("back", "Previous level", () => openLevel(levelMenu.selectedIndex - 1)),
      levelMenu,
      iconButton("forward", "Next level", () => openLevel(levelMenu.selectedIndex + 1)),
      tally,
    ),
    pagePlayer.element,
    about,
    html("footer", {}, `${KEY_HELP} Made with unmaze.`),
  ),
);
showSolved();
openLevel(pageLevels.findIndex(({ key }) => !solvedKeys.has(key)));
