// The board with everything round it. The workbench and the exported page differ only in the engine that they give it.

import { Board } from "./board.js";
import { button, counted, html, thousands } from "./dom.js";
import { Game, lengthOf } from "./game.js";
import { byArrow, byClick } from "./gestures.js";
import { MoveList } from "./move-list.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {import("./deck.js").Move} Move
 * @typedef {{title: string, about: string, unit: string[], hasGoal: boolean}} Caption
 */

const ARROW_KEYS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
/** A search that ends sooner than this shows no progress. */
const QUIET_MS = 200;
const LOST = "The goal cannot be reached from here.";
export const KEYS = "Arrows or 1 to 9 move. H hints, U undoes, N steps forward, P plays through, R restarts.";

export class Player {
  #board = new Board();
  #timeline = new Timeline((where) => this.#act((game) => game.goTo(where(game.cursor))));
  #stage = html("div", { class: "stage", tabindex: 0, role: "application", "aria-label": `The board. ${KEYS}` });
  #count = html("strong", { class: "count" });
  #badge = html("span", { class: "badge" });
  #tells = html("input", { type: "checkbox" });
  #message = html("span", { class: "message", role: "status" });
  #cancel = button("Cancel", () => this.#search?.abort(), { hidden: true });
  #moves = new MoveList({
    play: (move) => this.#choose((available) => available.filter(({ id }) => id === move.id)),
    point: (move) => (move ? this.#board.outline([move]) : this.#outline()),
    leave: () => this.#stage.focus(),
  });
  #hintButton = button("Hint", () => this.#hint(), {
    class: "hint",
    title: "Show the next move; again to make it (H)",
  });
  #solveButton = button("Solve", () => this.#solve(), { class: "primary", title: "Lay out a shortest way from here" });
  #notation = html("p", { class: "notation", tabindex: 0, hidden: true });
  element = html(
    "section",
    { class: "player", "aria-label": "Play" },
    html(
      "div",
      { class: "bar" },
      this.#count,
      this.#badge,
      html(
        "label",
        { class: "check", title: "Show how far the goal is, and warn when it is lost" },
        this.#tells,
        "Distance",
      ),
    ),
    this.#stage,
    html(
      "div",
      { class: "console" },
      html("div", { class: "row says" }, this.#message, this.#cancel, this.#hintButton, this.#solveButton),
      this.#moves.element,
      this.#timeline.element,
      this.#notation,
    ),
  );

  /** @type {Game | undefined} */
  game;
  /** Called whenever the game is shown anew. */
  onChange = () => {};
  /** Called when the engine fails. @type {(error: unknown) => void} */
  onTrouble = () => {};
  #unit = ["move", "moves"];
  /** @type {Move[]} */
  #narrowed = [];
  /** @type {Move | undefined} */
  #hinted;
  /** @type {AbortController | undefined} */
  #search;
  /** Keys may come faster than positions do, so each action waits for the one before it. */
  #queue = Promise.resolve(true);

  constructor() {
    this.#stage.append(this.#board.element);
    this.#tells.addEventListener("change", () => this.refresh());
    this.#stage.addEventListener("click", (event) => {
      const point = this.#board.pointAt(event);
      this.#choose((moves, narrowed) => byClick(moves, point, narrowed));
    });
    document.addEventListener("keydown", (event) => {
      const target = /** @type {Element} */ (event.target);
      const isOurs = target === document.body || this.element.contains(target);
      const isSliding = target.matches("[type=range]") && ARROW_KEYS.includes(event.key);
      if (!isOurs || isSliding || event.ctrlKey || event.metaKey || event.altKey) return;
      if (this.#press(event.key)) event.preventDefault();
    });
  }

  /**
   * Starts a new game.
   * @param {Caption} caption
   * @param {import("./game.js").Engine} engine
   * @param {import("./deck.js").Position} start
   */
  load({ unit, hasGoal }, engine, start) {
    this.unload();
    [this.game, this.#unit] = [new Game(engine, start), unit];
    this.#hintButton.hidden = this.#solveButton.hidden = !hasGoal;
    this.#arrive();
  }

  /** Ends the game, and any search for it. */
  unload() {
    this.#search?.abort();
    this.#timeline.pause();
    this.#board.forget();
    this.#moves.shrink();
    [this.game, this.#queue, this.#notation.hidden] = [undefined, Promise.resolve(true), true];
  }

  /** Goes to the end of another line of moves. @param {() => Promise<import("./deck.js").Step[]>} line */
  jump(line) {
    this.#timeline.pause();
    return this.#act(async (game) => game.goTo(Infinity, await line()));
  }

  /**
   * Does something to the game in its turn, and shows the result. It says whether that went well.
   * @param {(game: Game) => Promise<unknown>} action
   */
  #act(action) {
    const game = this.game;
    // Whoever does something else during a long search has given it up.
    if (this.#isSearching()) this.#search?.abort();
    const run = async () => {
      if (!game || game !== this.game) return false;
      const before = game.position;
      try {
        await action(game);
      } catch (error) {
        if (game !== this.game) return false;
        const isCancelled = error instanceof DOMException && error.name === "AbortError";
        this.#message.textContent = isCancelled ? "The search was cancelled." : /** @type {Error} */ (error).message;
        if (!isCancelled) this.onTrouble(error);
        return false;
      }
      if (game !== this.game) return false;
      if (game.position === before) this.refresh();
      else this.#arrive();
      return true;
    };
    return (this.#queue = this.#queue.then(run));
  }

  #isSearching() {
    return !this.#cancel.hidden;
  }

  #arrive() {
    if (!this.game) return;
    const { position, made } = this.game;
    [this.#narrowed, this.#hinted] = [[], undefined];
    this.#board.show(position);
    const solved = `Solved in ${counted(lengthOf(made), this.#unit)}.`;
    this.#message.textContent = position.isSolved ? solved : position.moves.length ? "" : "No move is left.";
    this.#notation.hidden ||= this.#notation.dataset.line !== this.game.line.map((step) => step.id).join();
    this.refresh();
  }

  /** Shows all but the board anew. */
  refresh() {
    if (!this.game) return;
    const { position, made } = this.game;
    const left = this.#tells.checked ? this.game.left : undefined;
    const told = left === undefined ? "" : left === Infinity ? "Dead end" : `${thousands(left)} to go`;
    this.#count.textContent = counted(lengthOf(made), this.#unit);
    this.#badge.textContent = position.isSolved ? "Solved" : told;
    this.#badge.className = `badge ${position.isSolved ? "good" : left === Infinity ? "bad" : ""}`;
    this.#hintButton.textContent = this.#hinted ? "Play hint" : "Hint";
    this.#moves.show(this.#narrowed.length ? this.#narrowed : position.moves, this.#hinted);
    this.#outline();
    this.#timeline.show(this.game);
    this.onChange();
  }

  #outline() {
    this.#board.outline(this.#hinted && !this.#narrowed.length ? [this.#hinted] : this.#narrowed);
  }

  /** Plays the move that was meant, or asks which. @param {(moves: Move[], narrowed: Move[]) => Move[]} meaning */
  #choose(meaning) {
    this.#timeline.pause();
    this.#act(async (game) => {
      const meant = meaning(game.position.moves, this.#narrowed);
      if (meant.length === 1) return game.play(meant[0]);
      if (meant.length || this.#narrowed.length) this.#message.textContent = meant.length ? "Which one?" : "";
      this.#narrowed = meant;
    });
  }

  /** Whether the key means anything. @param {string} key */
  #press(key) {
    const direction = ARROW_KEYS.indexOf(key);
    const seek = (/** @type {number} */ by) => () => this.#timeline.seek((cursor) => cursor + by);
    /** @type {Record<string, (() => unknown) | undefined>} */
    const commands = {
      h: () => this.#hint(),
      u: seek(-1),
      n: seek(1),
      r: seek(-Infinity),
      p: () => this.#timeline.toggle(),
      escape: () => this.#choose(() => []),
    };
    const command = commands[key.toLowerCase()];
    if (command) command();
    else if (direction >= 0) this.#choose((moves, narrowed) => byArrow(moves, direction, narrowed));
    else if (/^[1-9]$/.test(key))
      this.#choose((moves, narrowed) => (narrowed.length ? narrowed : moves).slice(+key - 1, +key));
    else return false;
    return true;
  }

  /** A shortest way on, unless there is none to give, which it says. @param {Game} game */
  async #findWay(game) {
    if (game.position.isSolved) return undefined;
    const search = (this.#search = new AbortController());
    const show = (/** @type {string} */ text) => {
      clearTimeout(timer);
      [this.#message.textContent, this.#cancel.hidden] = [text, false];
    };
    const timer = setTimeout(show, QUIET_MS, "Searching…");
    /** @param {import("./game.js").Progress} progress */
    const onProgress = ({ depth, states }) => show(`Searching: ${thousands(states)} states, ${thousands(depth)} deep`);
    try {
      const way = await game.way({ signal: search.signal, onProgress });
      if (way.status === "found") return way;
      this.#message.textContent = way.reason ?? LOST;
      return undefined;
    } finally {
      clearTimeout(timer);
      if (document.activeElement === this.#cancel) this.#solveButton.focus();
      this.#cancel.hidden = true;
    }
  }

  #hint() {
    if (this.#isSearching()) return;
    this.#timeline.pause();
    this.#act(async (game) => {
      if (this.#hinted) return game.play(this.#hinted);
      const [step] = (await this.#findWay(game))?.steps ?? [];
      if (!step) return;
      [this.#hinted, this.#narrowed] = [game.position.moves.find(({ id }) => id === step.id), []];
      this.#message.textContent = step.wording ? `Try ${step.label}: ${step.wording}.` : `Try ${step.label}.`;
    });
  }

  #solve() {
    if (this.#isSearching()) return;
    this.#timeline.pause();
    this.#act(async (game) => {
      const way = await this.#findWay(game);
      if (!way) return;
      game.line = [...game.made, ...way.steps];
      const length = counted(lengthOf(way.steps), this.#unit);
      this.#message.textContent = `The shortest ${game.cursor ? "way from here" : "solution"} takes ${length}.`;
      [this.#notation.textContent, this.#notation.hidden] = [way.notation ?? "", !way.notation];
      this.#notation.dataset.line = game.line.map((step) => step.id).join();
    });
  }
}
