// The workbench. Each change to the draft is saved and checked; a draft without mistakes is played and mapped.

import { Latest, ask, call, mistakesOf, textOf } from "./api.js";
import { positionIn } from "./deck.js";
import { button, html, iconButton, paragraphs, thousands, withCode } from "./dom.js";
import { OPENED, discard, isEdited, openedKeys, originalOf, restore, save, saved } from "./drafts.js";
import { Editor } from "./editor.js";
import { Gallery, addressOf } from "./gallery.js";
import { Graph } from "./graph.js";
import { GraphView } from "./graph-view.js";
import { Params } from "./params.js";
import { KEYS, Player } from "./player.js";
import { Report } from "./report.js";

/**
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {import("./drafts.js").Original} Original
 */

/** How long typing must pause before the draft is checked. */
const PAUSE_MS = 250;
const STARTER = originalOf(
  "new:",
  "new.maze",
  `# Walk from S to G. Change anything: the board follows as you type.
puzzle "My maze"

param board = grid """
    S..#...
    .#.#.#.
    .#...#G
"""
type Cell = board.cells(except: "#")

var here: Cell = board.one("S")

move step(d: Dir) "{d.letter}" {
    here = (here + d)?
}

goal here == board.one("G")
`,
);

/** @type {{opening: Original | null, trouble: string | null, gallery: import("./gallery.js").Card[]}} */
const start = await (await call("start")).json();
/** The files that were opened since the page loaded. @type {Map<string, Original>} */
const opened = new Map();
let original = STARTER;
let draft = original.draft;
/** The draft that is on the board, which is the last that had no mistakes. @type {{draft: Draft, graph?: Graph}} */
let playing = { draft };
let pause = 0;
const [checking, mapping, exporting] = [new Latest(), new Latest(), new Latest()];

const editor = new Editor((source) => change(() => ({ source })));
const params = new Params(change, () => pickFile("", openLevels));
const player = new Player();
const graphView = new GraphView(jump);
const report = new Report();
const gallery = new Gallery(start.gallery);
const [title, fileName, verdict] = [html("h1"), html("h2"), html("span", { class: "badge" })];
const revertButton = button("Revert", revert, { title: "Drop your edits to the model" });
const widenButton = iconButton("wide", "Widen or narrow the editor", () => document.body.classList.toggle("wide"));
const rules = html("div", { id: "rules", class: "rules", popover: true });
const notice = html("div", { class: "notice row", role: "alert", hidden: true });

/**
 * @param {string} text
 * @param {HTMLElement} control
 */
function tell(text, control = button("Dismiss", () => tell(""))) {
  notice.replaceChildren(html("span", {}, ...withCode(text)), control);
  notice.hidden = !text;
}

/** @param {unknown} error */
function tellOf(error) {
  for (const { message, hints } of mistakesOf(error).slice(0, 1)) tell([message, ...hints].join("; "));
}

/** @param {(draft: Draft) => Partial<Draft>} changes */
function change(changes) {
  draft = { ...draft, ...changes(draft) };
  if (!save(original, draft)) tell("The browser has no room to keep this edit. Download the model before you leave.");
  revertButton.hidden = draft.source === original.draft.source;
  checking.begin();
  judge("Checking…");
  clearTimeout(pause);
  pause = window.setTimeout(check, PAUSE_MS);
}

/** @param {string} text */
function judge(text, tone = "") {
  [verdict.textContent, verdict.className] = [text, `badge ${tone}`];
}

/** @param {import("./api.js").Mistake[]} mistakes */
function showMistakes(mistakes) {
  editor.mark(mistakes, draft.file);
  if (mistakes.length) judge(mistakes.length > 1 ? `${mistakes.length} mistakes` : "1 mistake", "bad");
  else judge("No mistakes", "good");
}

async function check() {
  const [checked, signal] = [draft, checking.begin()];
  try {
    const outline = await ask("check", checked, { signal });
    if (outline.params || outline.levels.length) params.show(outline, checked);
    if (outline.caption) await play(checked, outline.caption, signal);
    showMistakes(outline.mistakes);
  } catch (error) {
    if (signal.aborted) return;
    showMistakes(mistakesOf(error));
  }
  document.body.classList.toggle("stale", playing.draft !== checked);
}

/**
 * @param {Draft} sound
 * @param {import("./player.js").Caption} caption
 * @param {AbortSignal} signal
 */
async function play(sound, caption, signal) {
  const first = positionIn(await ask("position", sound, { signal }), 0);
  const game = (playing = /** @type {typeof playing} */ ({ draft: sound }));
  /** @type {import("./game.js").Engine} */
  const engine = {
    position: async (route) => positionIn(await ask("position", sound, { route }), 0),
    solve: (route, watch) => ask("solve", sound, { route, ...watch }),
    left: (route) => game.graph?.left(game.graph.trail(route)[route.length]),
  };
  name(caption.title);
  rules.replaceChildren(...paragraphs(caption.about), html("p", { class: "keys" }, KEYS));
  document.body.classList.remove("blank");
  graphView.clear("mapping…");
  report.offer(sound);
  player.load(caption, engine, first);
  map(game, caption);
}

/**
 * @param {typeof playing} game
 * @param {import("./player.js").Caption} caption
 */
async function map(game, caption) {
  const signal = mapping.begin();
  try {
    const onProgress = (/** @type {{states: number}} */ { states }) =>
      graphView.clear(`mapping ${thousands(states)} states…`);
    game.graph = new Graph(await ask("graph", game.draft, { signal, onProgress }));
    graphView.show(game.graph, caption.unit[1]);
    player.refresh();
    if (game.graph.network.isComplete && caption.hasGoal) report.run();
  } catch (error) {
    if (signal.aborted) return;
    const [{ message, place }] = mistakesOf(error);
    graphView.clear(place ? "the rules fail in some state" : message);
    if (place) showTrouble(error);
  }
}

/** Shows an error that the rules met, unless they have been edited since. @param {unknown} error */
function showTrouble(error) {
  if (playing.draft === draft) showMistakes(mistakesOf(error));
}

/** @param {number} state */
function jump(state) {
  const { draft: sound, graph } = playing;
  player.jump(() => ask("steps", sound, { route: graph?.routeTo(state) }));
}

/** @param {string} text */
function name(text) {
  [title.textContent, document.title] = [text, `${text} · unmaze`];
}

/** @param {string} key */
function find(key) {
  if (start.opening && (key === "" || key === start.opening.key)) return start.opening;
  const entry = start.gallery.find(({ entry }) => entry.name === key)?.entry;
  if (entry) return originalOf(key, `${key}.maze`, entry.source);
  const kept = key.startsWith(OPENED) ? saved(key)?.draft : undefined;
  return key === STARTER.key ? STARTER : (opened.get(key) ?? (kept && originalOf(key, kept.file, kept.source)));
}

/** Opens what the address names. */
function navigate() {
  const found = find(new URLSearchParams(`key=${location.hash.slice(1)}`).get("key") ?? "");
  original = found ?? STARTER;
  const restored = restore(original);
  tell(
    restored.isBehind
      ? `${original.draft.file} has changed since you edited it here. Revert shows the file as it is now.`
      : "",
  );
  load(restored.draft);
  if (!found) openGallery();
}

/** @param {Draft} next */
function load(next) {
  draft = next;
  clearTimeout(pause);
  mapping.begin();
  player.unload();
  document.body.classList.add("blank");
  document.body.classList.remove("stale");
  revertButton.hidden = draft.source === original.draft.source;
  fileName.textContent = baseName();
  name(baseName());
  editor.open(draft.source);
  editor.mark([], draft.file);
  params.clear();
  rules.replaceChildren(html("p", { class: "keys" }, KEYS));
  graphView.clear("");
  report.offer();
  judge("Checking…");
  check();
}

function baseName() {
  return draft.file.split(/[\\/]/).pop() ?? "";
}

function revert() {
  if (!confirm(`Drop your edits to ${baseName()}?`)) return;
  save(original, { ...draft, source: original.draft.source });
  navigate();
}

function openGallery() {
  const given = start.opening?.key.startsWith("file:")
    ? [{ key: start.opening.key, title: start.opening.draft.file }]
    : [];
  const files = openedKeys().map((key) => ({ key, title: key.slice(OPENED.length), remove: () => discard(key) }));
  gallery.open([
    { key: STARTER.key, title: isEdited(STARTER.key) ? "Your new model" : "Write a new model" },
    ...given,
    ...files,
  ]);
}

/**
 * @param {string} accept
 * @param {(file: string, text: string) => void} use
 */
function pickFile(accept, use) {
  const input = html("input", { type: "file", accept });
  input.addEventListener("change", () => {
    for (const file of input.files ?? []) textOf(file).then((text) => use(file.name, text), tellOf);
  });
  input.click();
}

/** @type {(file: string, text: string) => void} */
function openLevels(file, text) {
  // A drawing that was typed in would hide those of the levels.
  const isDrawing = (/** @type {string} */ param) => document.getElementById(`param-${param}`)?.matches("textarea");
  const kept = Object.entries(draft.params).filter(([param]) => !isDrawing(param));
  change(() => ({ levels: { file, text }, level: 1, params: Object.fromEntries(kept) }));
}

/** @type {(file: string, source: string) => void} */
function openModel(file, source) {
  const fresh = originalOf(OPENED + file, file, source);
  const kept = saved(fresh.key)?.draft.source ?? source;
  if (kept !== source && !confirm(`Replace the ${file} that is kept in this browser?`)) return;
  opened.set(fresh.key, fresh);
  discard(fresh.key);
  save(fresh, fresh.draft);
  history.pushState(null, "", addressOf(fresh.key));
  navigate();
}

/** @type {(extension: string, text: string) => void} */
function download(extension, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: baseName().replace(/(\.maze)?$/i, extension) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function exportPage() {
  const signal = exporting.begin();
  const stop = () => {
    exporting.begin();
    tell("");
  };
  tell("Drawing every state…", button("Cancel", stop));
  const onProgress = (/** @type {{states: number}} */ { states }) =>
    notice.firstElementChild?.replaceChildren(`Drawing every state: ${thousands(states)}…`);
  try {
    download(".html", await ask("page", draft, { signal, onProgress }));
    tell("");
  } catch (error) {
    tellOf(error);
  }
}

player.onChange = () => graphView.light(player.game?.route ?? []);
player.onTrouble = showTrouble;
document.body.append(
  html(
    "header",
    {},
    html("span", { class: "brand" }, html("img", { src: "/icon.svg", alt: "", width: 26, height: 26 }), "unmaze"),
    title,
    html(
      "nav",
      { class: "row" },
      button("Puzzles", openGallery),
      html("button", { type: "button", popovertarget: "rules" }, "Rules"),
      button("Open…", () => pickFile(".maze,.txt", openModel), { title: "Open a .maze file" }),
      button("Download", () => download(".maze", draft.source), { title: "Save the model as a .maze file" }),
      button("Export page", exportPage, { title: "Save one web page that plays this puzzle offline" }),
    ),
  ),
  notice,
  html(
    "main",
    {},
    html(
      "div",
      { class: "column writing" },
      html(
        "section",
        { class: "panel model", "aria-label": "Model" },
        html("div", { class: "bar" }, fileName, verdict, html("div", { class: "row" }, revertButton, widenButton)),
        ...editor.elements,
      ),
      params.element,
    ),
    player.element,
    html("div", { class: "column mapping" }, graphView.element, report.element),
  ),
  gallery.element,
  rules,
);
addEventListener("hashchange", navigate);
navigate();
if (start.trouble) tell(start.trouble);
