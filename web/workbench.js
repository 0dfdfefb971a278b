// The workbench. Each change to the draft is saved and checked; a draft without mistakes is played and mapped.

import { Latest, ask, call, mistakesOf } from "./api.js";
import { positionIn } from "./deck.js";
import { button, html, iconButton, paragraphs, thousands } from "./dom.js";
import { restore, save } from "./drafts.js";
import { Editor } from "./editor.js";
import { Files, baseName } from "./files.js";
import { Gallery, addressOf } from "./gallery.js";
import { Graph } from "./graph.js";
import { GraphView } from "./graph-view.js";
import { Library, STARTER } from "./library.js";
import { Notice } from "./notice.js";
import { Params } from "./params.js";
import { KEYS, Player } from "./player.js";
import { Report } from "./report.js";

/** @typedef {import("./drafts.js").Draft} Draft */

/** How long typing must pause before the draft is checked. */
const PAUSE_MS = 250;
const NO_ROOM = "The browser has no room to keep this edit. Download the model before you leave.";

/** @type {import("./library.js").Start} */
const start = await (await call("start")).json();
const library = new Library(start);
let original = STARTER;
let draft = original.draft;
/** The draft that is on the board, which is the last that had no mistakes. @type {{draft: Draft, graph?: Graph}} */
let playing = { draft };
let pause = 0;
const [checking, mapping] = [new Latest(), new Latest()];

const notice = new Notice();
const files = new Files(notice);
const editor = new Editor((source) => change(() => ({ source })));
const params = new Params(change, () => files.pick("", openLevels));
const player = new Player();
const graphView = new GraphView(jump);
const report = new Report();
const gallery = new Gallery(start.gallery);
const [title, fileName, verdict] = [html("h1"), html("h2"), html("span", { class: "badge" })];
const revertButton = button("Revert", revert, { title: "Drop your edits to the model" });
const widenButton = iconButton("wide", "Widen or narrow the editor", () => document.body.classList.toggle("wide"));
const rules = html("div", { id: "rules", class: "rules", popover: true });

/** @param {(draft: Draft) => Partial<Draft>} changes */
function change(changes) {
  adopt({ ...draft, ...changes(draft) });
  if (!save(original, draft)) notice.tell(NO_ROOM);
  pause = window.setTimeout(check, PAUSE_MS);
}

/** Takes up a draft that is yet to be checked. @param {Draft} next */
function adopt(next) {
  draft = next;
  revertButton.hidden = draft.source === original.draft.source;
  checking.cancel();
  clearTimeout(pause);
  judge("Checking…");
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
  showRules(caption.about);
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

/** @param {string} about */
function showRules(about) {
  rules.replaceChildren(...paragraphs(about), html("p", { class: "keys" }, KEYS));
}

/** Opens what the address names. */
function navigate() {
  const found = library.find(new URLSearchParams(`key=${location.hash.slice(1)}`).get("key") ?? "");
  original = found ?? STARTER;
  const restored = restore(original);
  notice.tell(
    restored.isBehind
      ? `${original.draft.file} has changed since you edited it here. Revert shows the file as it is now.`
      : "",
  );
  load(restored.draft);
  if (!found) openGallery();
}

/** @param {Draft} next */
function load(next) {
  adopt(next);
  mapping.cancel();
  player.unload();
  document.body.classList.add("blank");
  document.body.classList.remove("stale");
  fileName.textContent = baseName(draft);
  name(baseName(draft));
  editor.open(draft.source);
  editor.mark([], draft.file);
  params.clear();
  showRules("");
  graphView.clear("");
  report.offer();
  check();
}

function revert() {
  if (!confirm(`Drop your edits to ${baseName(draft)}?`)) return;
  save(original, { ...draft, source: original.draft.source });
  navigate();
}

function openGallery() {
  gallery.open(library.own());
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
  const key = library.add(file, source);
  if (!key) return;
  history.pushState(null, "", addressOf(key));
  navigate();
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
      button("Open…", () => files.pick(".maze,.txt", openModel), { title: "Open a .maze file" }),
      button("Download", () => files.saveModel(draft), { title: "Save the model as a .maze file" }),
      button("Export page", () => files.savePage(draft), { title: "Save one web page that plays this puzzle offline" }),
    ),
  ),
  notice.element,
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
if (start.trouble) notice.tell(start.trouble);
