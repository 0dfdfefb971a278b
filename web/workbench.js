// The workbench. Each change to the draft is saved and checked; a draft without mistakes is played and graphed.

import { LatestRequest, mistakesOf, placeText, runTask } from "./api.js";
import { positionAt } from "./positions.js";
import { button, html, paragraphs, thousands } from "./dom.js";
import { loadReverted, restore, saveReverted } from "./drafts.js";
import { Design } from "./design.js";
import { draftEngine } from "./draft-engine.js";
import { Editor } from "./editor.js";
import { Files, baseName } from "./files.js";
import { Gallery, hashFor } from "./gallery.js";
import { Graph } from "./graph.js";
import { GraphView } from "./graph-view.js";
import { Layout } from "./layout.js";
import { Library, NEW_MODEL } from "./library.js";
import { isLink, readLink } from "./links.js";
import { Notice } from "./notice.js";
import { buildPage } from "./page.js";
import { Params, isVariable } from "./params.js";
import { PasteDialog } from "./paste.js";
import { KEY_HELP, Player } from "./player.js";
import { Report } from "./report.js";
import { SavedGame } from "./saved-game.js";
import { Setup } from "./setup.js";
import { TabDraft } from "./tab-draft.js";
import { loadStart } from "./transport.js";

/** @typedef {import("./drafts.js").Draft} Draft */

/** How long typing must pause before the draft is checked. */
const DEBOUNCE_MS = 250;
const MAX_UNDOS = 200;
const GAME_NOT_KEPT = "The browser cannot keep this game, so a reload will start it again.";

const start = await loadStart().catch((/** @type {Error} */ error) => {
  document.body.append(html("p", { class: "notice", role: "alert" }, error.message));
  throw error;
});
const library = new Library(start);
let tab = new TabDraft(NEW_MODEL);
let draft = NEW_MODEL.draft;
/**
 * The draft that is on the board, which is the last that had no mistakes.
 * @type {{draft: Draft, unmapped?: import("./player.js").Caption, graph?: Graph, saved?: SavedGame}}
 *   Its graph waits, with its caption in `unmapped`, while a position is being set up.
 */
let playing = { draft };
let checkTimer = 0;
/** Resolves when the last check has ended. */
let checked = Promise.resolve();
/** The params and levels before each change to them. @type {Partial<Draft>[]} */
let undos = [];
const [checkRequest, boardsRequest, graphRequest] = [new LatestRequest(), new LatestRequest(), new LatestRequest()];

const notice = new Notice();
const files = new Files(notice);
const editor = new Editor((source) => change(() => ({ source })));
const params = new Params(changeSettings, () => files.pick("", openLevels));
const pasteDialog = new PasteDialog(
  (content) => files.read(content, openPasted),
  () => files.pick("", openPasted),
);
const setup = new Setup({
  change: changeSettings,
  undo,
  paste: () => pasteDialog.element.showModal(),
  done: leaveSetup,
});
const layout = new Layout((mode) =>
  ({ play: () => leaveSetup(false), setup: enterSetup, design: enterDesign })[mode](),
);
const design = new Design(() => draft, tryLevel);
const player = new Player();
const graphView = new GraphView(jump);
const report = new Report();
const gallery = new Gallery(start.gallery);
const [title, fileName, statusBadge] = [html("h1"), html("h2"), html("span", { class: "badge" })];
const revertButton = button("Revert", revert, { title: "Drop your edits to the model" });
const undoRevertButton = button("Undo revert", undoRevert, { title: "Bring your edits back" });
const rules = html("div", { id: "rules", class: "rules", popover: true });

/** @param {(draft: Draft) => Partial<Draft>} changes */
function change(changes) {
  setDraft(store({ ...draft, ...changes(draft) }));
  checkTimer = window.setTimeout(check, DEBOUNCE_MS);
}

/** Stores a draft, and gives it with the name of its file, which is new if a copy was made. @param {Draft} next */
function store(next) {
  const { key } = tab.original;
  const warning = tab.save(next);
  if (tab.original.key !== key) history.replaceState(null, "", hashFor(tab.original.key));
  if (warning) notice.show(warning);
  return { ...next, file: tab.original.draft.file };
}

/** A change to the params or the levels, which can be undone. @param {(draft: Draft) => Partial<Draft>} changes */
function changeSettings(changes) {
  undos = [...undos.slice(1 - MAX_UNDOS), { params: draft.params, levels: draft.levels, level: draft.level }];
  change(changes);
}

function undo() {
  const settings = undos.pop();
  if (!settings) return;
  change(() => settings);
  check();
}

function enterSetup() {
  layout.setMode("setup");
  if (!playing.graph) graphRequest.cancel();
  showBoards();
}

function enterDesign() {
  layout.setMode("design");
  if (!playing.graph) graphRequest.cancel();
  scrollTo(0, 0);
}

/** @param {string} text */
function tryLevel(text) {
  changeSettings(() => ({ params: {}, levels: { file: "a find", text }, level: 1 }));
  leaveSetup(false);
}

/** Goes to the game, unless the position has a mistake. @param {boolean} solves */
async function leaveSetup(solves) {
  await (checkTimer ? check() : checked);
  if (playing.draft !== draft) return setup.element.querySelector(".problems")?.animate({ opacity: [0, 1] }, 400);
  layout.setMode("play");
  scrollTo(0, 0);
  player.focus();
  if (solves) player.solve();
  loadGraph(playing);
}

async function showBoards() {
  if (layout.mode !== "setup") return;
  const signal = boardsRequest.start();
  // The check reports whatever makes this fail.
  const forms = await runTask("boards", draft, { signal }).catch(() => undefined);
  if (forms && !signal.aborted) setup.showBoards(forms, () => draft);
}

/** Makes a draft the current one, before it is checked. @param {Draft} next */
function setDraft(next) {
  draft = next;
  fileName.textContent = baseName(draft);
  revertButton.hidden = draft.source === tab.original.draft.source;
  undoRevertButton.hidden = !revertButton.hidden || loadReverted(tab.original.key) === undefined;
  checkRequest.cancel();
  boardsRequest.cancel();
  clearTimeout(checkTimer);
  setup.allowUndo(undos.length > 0);
  setup.showMistakes(undefined);
  setStatus("Checking…");
}

/** @param {string} text */
function setStatus(text, tone = "") {
  [statusBadge.textContent, statusBadge.className] = [text, `badge ${tone}`];
}

/** @param {import("./api.js").Mistake[]} mistakes */
function showMistakes(mistakes) {
  editor.showMistakes(mistakes, draft.file);
  setup.showMistakes(mistakes);
  if (mistakes.length) setStatus(mistakes.length > 1 ? `${mistakes.length} mistakes` : "1 mistake", "bad");
  else setStatus("No mistakes", "good");
}

function check() {
  clearTimeout(checkTimer);
  checkTimer = 0;
  return (checked = checkDraft(draft, checkRequest.start()));
}

/** Plays a draft, or opens the panel that shows its mistakes. @type {(current: Draft, signal: AbortSignal) => Promise<void>} */
async function checkDraft(current, signal) {
  try {
    const result = await runTask("check", current, { signal });
    if (result.params || result.levels.length) params.show(result, current);
    design.suggest(result.params ?? []);
    if (result.isBroken) layout.openModel(true);
    else if (!result.caption && !layout.isModelOpen) layout.setMode("setup");
    showBoards();
    if (result.caption) await play(current, result.caption, signal);
    showMistakes(result.mistakes);
  } catch (error) {
    if (signal.aborted) return;
    layout.openModel(true);
    showMistakes(mistakesOf(error));
  }
  document.body.classList.toggle("stale", playing.draft !== current);
}

/**
 * @param {Draft} valid
 * @param {import("./player.js").Caption} caption
 * @param {AbortSignal} signal
 */
async function play(valid, caption, signal) {
  const first = positionAt(await runTask("position", valid, { signal }), 0);
  const saved = new SavedGame(tab.original.key, valid);
  const resumed = await saved
    .load((route) => runTask("steps", valid, { route, signal }))
    .catch((/** @type {Error} */ error) => {
      signal.throwIfAborted();
      notice.show(`The game that you left cannot be resumed: ${error.message}`);
    });
  signal.throwIfAborted();
  const game = (playing = /** @type {typeof playing} */ ({ draft: valid, unmapped: caption }));
  /** @type {import("./game.js").Engine} */
  const engine = {
    ...draftEngine((task, options) => runTask(task, valid, options)),
    startsElsewhere: Object.keys(valid.params).some(isVariable),
    goalDistance: (route) => game.graph?.goalDistance(game.graph.statesAlong(route)[route.length]),
  };
  setTitle(caption.title);
  showRules(caption.about);
  document.body.classList.remove("blank");
  graphView.clear("mapping…");
  report.reset(valid);
  player.load(caption, engine, first);
  setup.showStart(first);
  graphRequest.cancel();
  if (layout.mode === "play") loadGraph(game);
  if (resumed) await player.jump(async () => resumed.steps, resumed.cursor, resumed.plan);
  game.saved = saved;
}

/** @param {typeof playing} game */
async function loadGraph(game) {
  const caption = game.unmapped;
  if (!caption) return;
  const signal = graphRequest.start();
  try {
    const onProgress = (/** @type {{states: number}} */ { states }) =>
      graphView.clear(`mapping ${thousands(states)} states…`);
    game.graph = new Graph(await runTask("graph", game.draft, { signal, onProgress }));
    game.unmapped = undefined;
    graphView.show(game.graph, caption.unit[1]);
    player.refresh();
    if (game.graph.layout.isComplete && caption.hasGoal) report.run();
  } catch (error) {
    if (signal.aborted) return;
    const [{ message, place }] = mistakesOf(error);
    graphView.clear(place ? "the rules fail in some state" : message);
    if (place) showRuleError(error);
  }
}

/** Shows an error that the rules met, unless they have been edited since. @param {unknown} error */
function showRuleError(error) {
  const mistakes = mistakesOf(error);
  if (playing.draft !== draft) return;
  showMistakes(mistakes);
  if (mistakes[0]?.place) layout.openModel(true);
}

/** @param {number} state */
function jump(state) {
  const { draft: valid, graph } = playing;
  player.jump(async () => (await runTask("steps", valid, { route: graph?.routeTo(state) })).steps);
}

/** @param {string} text */
function setTitle(text) {
  [title.textContent, document.title] = [text, `${text} · unmaze`];
}

/** @param {string} about */
function showRules(about) {
  rules.replaceChildren(...paragraphs(about), html("p", { class: "keys" }, KEY_HELP));
}

/** Opens the model that the URL's hash names. */
function navigate() {
  if (isLink(location.hash)) return void openLink(location.hash);
  const found = library.find(new URLSearchParams(`key=${location.hash.slice(1)}`).get("key") ?? "");
  const original = found ?? NEW_MODEL;
  tab = new TabDraft(original);
  const restored = restore(original);
  notice.show(
    restored.hasConflict
      ? `${original.draft.file} has changed since you edited it here. Revert shows the file as it is now.`
      : "",
  );
  const { overwritten } = tab;
  load(overwritten ? store(overwritten) : restored.draft);
  if (found === NEW_MODEL) layout.openModel(true);
  if (!found && location.hash) notice.show("This browser has no puzzle of that name.");
  if (!found) openGallery();
}

/** Stores a link's draft beside any others, and goes to its position. @param {string} hash */
async function openLink(hash) {
  const link = await readLink(hash).catch((/** @type {Error} */ error) => error);
  if (location.hash !== hash) return;
  history.replaceState(null, "", hashFor(link instanceof Error ? tab.original.key : library.addCopy(link.draft)));
  navigate();
  if (link instanceof Error) return notice.show(link.message);
  const opened = draft;
  await checked;
  if (playing.draft !== opened || !link.route.length) return;
  player.jump(async () => (await runTask("steps", opened, { route: link.route })).steps);
}

/** @param {Draft} next */
function load(next) {
  undos = [];
  layout.setMode("play");
  setup.reset();
  design.open(tab.original.key);
  setDraft(next);
  graphRequest.cancel();
  player.unload();
  document.body.classList.add("blank");
  document.body.classList.remove("stale");
  setTitle(baseName(draft));
  editor.open(draft.source);
  editor.showMistakes([], draft.file);
  params.clear();
  showRules("");
  graphView.clear("");
  report.reset();
  check();
}

function revert() {
  const cannotUndo = saveReverted(tab.original.key, draft.source) !== undefined;
  if (cannotUndo && !confirm(`Drop your edits to ${baseName(draft)}? The browser cannot keep a copy.`)) return;
  replaceSource(tab.original.draft.source);
}

function undoRevert() {
  replaceSource(loadReverted(tab.original.key) ?? draft.source);
}

/** @param {string} source */
function replaceSource(source) {
  notice.show("");
  editor.open(source);
  change(() => ({ source }));
}

function openGallery() {
  gallery.open(library.userModels());
}

/** Loads levels, unless none can be read. @type {(file: string, text: string) => Promise<boolean>} */
async function openLevels(file, text) {
  // One line without a file is a level as it is typed on the command line, with `/` between its rows.
  const isTyped = !file && !text.trim().includes("\n");
  const levels = isTyped
    ? { file, text: text.replace(/^\n+|\n+$/g, ""), isTyped }
    : { file: file || "pasted text", text };
  const changes = (/** @type {Draft} */ old) => ({ levels, level: 1, params: params.withoutPosition(old) });
  const opener = tab;
  // The check that follows the change reports whatever makes this fail.
  const result = await runTask("check", { ...draft, ...changes(draft) }).catch(() => undefined);
  if (tab !== opener) return false;
  const [mistake] = result?.isUnreadable ? result.mistakes : [];
  notice.show(mistake ? `That cannot be read, so the position stays. ${placeText(mistake)}${mistake.message}` : "");
  if (!mistake) changeSettings(changes);
  return !mistake;
}

/** @type {(file: string, text: string) => Promise<void>} */
async function openPasted(file, text) {
  if (/\.maze$/i.test(file)) return openModel(file, text);
  if (await openLevels(file, text)) enterSetup();
}

/** @type {(file: string, source: string) => void} */
function openModel(file, source) {
  const key = library.add(file, source);
  if (!key) return;
  history.pushState(null, "", hashFor(key));
  navigate();
}

player.onChange = () => {
  graphView.highlight(player.game?.route ?? []);
  if (player.game && playing.saved?.save(player.game)) notice.show(GAME_NOT_KEPT);
};
player.onError = showRuleError;
buildPage({
  title,
  layout,
  notice: notice.element,
  commands: {
    puzzles: openGallery,
    open: () => files.pick(".maze,.txt", openModel),
    download: () => files.saveModel(draft),
    link: () => files.copyLink(draft, playing.draft === draft ? (player.game?.route ?? []) : []),
    exportPage: () => files.savePage(draft),
  },
  model: { heading: [fileName, statusBadge], buttons: [revertButton, undoRevertButton], editor: editor.elements },
  panels: [player.element, setup.element, design.element],
  sidePanels: [params.element, graphView.element, report.element],
  dialogs: [gallery.element, pasteDialog.element, rules],
});
addEventListener("hashchange", navigate);
addEventListener("storage", () => tab.overwritten && change(() => ({})));
navigate();
if (start.trouble) notice.show(start.trouble);
