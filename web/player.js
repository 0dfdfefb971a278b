// The board and its controls. The workbench and the exported page differ only in the engine that they give it.

import { Board } from "./board.js";
import { button, counted, html, thousands } from "./dom.js";
import { Game, lengthOf } from "./game.js";
import { distance, vectorBetween } from "./geometry.js";
import { HEADINGS, constrained, dragsAt, movesForDrag, movesForKey, movesForTap, spinsAt } from "./gestures.js";
import { MoveList } from "./move-list.js";
import { NextMove } from "./next-move.js";
import { Overlay } from "./overlay.js";
import { Route } from "./route.js";
import { Solver } from "./solver.js";
import { trackStrokes } from "./strokes.js";
import { Timeline } from "./timeline.js";
import { walkTo } from "./walking.js";

/**
 * @typedef {import("./positions.js").Move} Move
 * @typedef {import("./strokes.js").Stroke} Stroke
 * @typedef {{title: string, about: string, unit: string[], hasGoal: boolean}} Caption
 */

/** By direction. The diagonals are the corners of a number pad. */
const ARROW_KEYS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "PageUp", "End", "PageDown"];
/** A piece that is let go within this many pixels of its place is put back. */
const PUT_BACK_PIXELS = 14;
/** A walk takes about this long, and shows at most this many of its steps. */
const [WALK_MS, WALK_FRAMES] = [600, 20];
export const KEY_HELP =
  "Arrows or 1 to 9 move. H hints, S solves, Enter makes the next move, U undoes, N redoes, P plays through, R restarts.";

export class Player {
  #board = new Board();
  #overlay = new Overlay(this.#board);
  #timeline = new Timeline((where) => this.#enqueue((game) => game.goTo(where(game.cursor))));
  #route = new Route((cursor) => this.#timeline.seek(() => cursor));
  #stage = html("div", { class: "stage", tabindex: 0, role: "application", "aria-label": `The board. ${KEY_HELP}` });
  #count = html("strong", { class: "count" });
  #badge = html("span", { class: "badge" });
  #showDistance = html("input", { type: "checkbox" });
  #message = html("span", { class: "message", role: "status" });
  #solver = new Solver({
    say: (text) => (this.#message.textContent = text),
    improved: () => this.refresh(),
    failed: (error) => this.onError(error),
    releaseFocus: () => this.#stage.focus(),
  });
  #moves = new MoveList({
    play: (move) =>
      this.#act((game) =>
        this.#pick(
          game,
          game.position.moves.filter(({ id }) => id === move.id),
        ),
      ),
    hover: (move) => (move ? this.#overlay.outline([move]) : this.#outline()),
    releaseFocus: () => this.#stage.focus(),
  });
  #next = new NextMove(() => this.#playNext());
  #backButton = button("Way back", () => this.solve(true), { title: "Lay out the best way back to the start (B)" });
  #hintButton = button("Hint", () => this.#hint(), { title: "Show the next move; again to make it (H)" });
  #solveButton = button("Solve", () => this.solve(), { class: "primary", title: "Lay out the best way from here (S)" });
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
        this.#showDistance,
        "Distance",
      ),
    ),
    html(
      "div",
      { class: "playfield" },
      this.#stage,
      html(
        "div",
        { class: "controls" },
        html("div", { class: "status" }, this.#message, ...this.#solver.buttons),
        html("div", { class: "choices" }, this.#next.element, this.#moves.element),
        html("div", { class: "row actions" }, this.#backButton, this.#hintButton, this.#solveButton),
        this.#timeline.element,
        this.#route.element,
      ),
    ),
  );

  /** @type {Game | undefined} */
  game;
  /** Called whenever the game is rendered. */
  onChange = () => {};
  /** Called when the engine fails. @type {(error: unknown) => void} */
  onError = () => {};
  /** The moves that the last key or tap may have meant. @type {Move[]} */
  #candidates = [];
  /** @type {Move | undefined} */
  #hinted;
  /** Keys may come faster than positions do, so each action waits for the one before it. */
  #queue = Promise.resolve(true);

  constructor() {
    this.#stage.append(this.#board.element);
    this.#showDistance.addEventListener("change", () => this.refresh());
    trackStrokes(this.#stage, this.#board.element, {
      move: (stroke) => this.#follow(stroke),
      end: (stroke) => this.#act((game) => this.#finishStroke(game, stroke)),
    });
    document.addEventListener("keydown", (event) => {
      const target = /** @type {Element} */ (event.target);
      const isInPlayer = this.element.checkVisibility() && (target === document.body || this.element.contains(target));
      const isOwnKey = target.matches("[type=range]")
        ? ARROW_KEYS.includes(event.key)
        : target.matches("button") && event.key === "Enter";
      if (!isInPlayer || isOwnKey || event.ctrlKey || event.metaKey || event.altKey) return;
      if (this.#handleKey(event.key)) event.preventDefault();
    });
  }

  /**
   * Starts a new game.
   * @param {Caption} caption
   * @param {import("./game.js").Engine} engine
   * @param {import("./positions.js").Position} start
   */
  load({ unit, hasGoal }, engine, start) {
    this.unload();
    [this.game, this.#solver.unit] = [new Game(engine, start), unit];
    this.#hintButton.hidden = this.#solveButton.hidden = !hasGoal;
    this.#showPosition();
  }

  /** Ends the game, and any search for it. */
  unload() {
    this.#solver.cancel();
    this.#solver.stopImproving();
    this.#timeline.pause();
    this.#board.reset();
    [this.game, this.#queue] = [undefined, Promise.resolve(true)];
  }

  focus() {
    this.#stage.focus({ preventScroll: true });
  }

  /**
   * Replaces the history, and goes to its end or to `cursor`.
   * @param {() => Promise<import("./positions.js").Step[]>} loadSteps
   * @param {import("./game.js").Plan} [plan]
   */
  jump(loadSteps, cursor = Infinity, plan) {
    return this.#act(async (game) => {
      await game.goTo(cursor, await loadSteps());
      game.plan = plan;
    });
  }

  /** Lays out a route to a goal, or back to the start. */
  solve(isBack = false) {
    if (this.#solver.isBusy || (!isBack && this.#solveButton.hidden)) return;
    // Enter is then for the next move, not for the button.
    this.focus();
    this.#act((game) => {
      [this.#hinted, this.#candidates] = [undefined, []];
      return this.#solver.layOut(game, isBack);
    });
  }

  /** An action of the player's, which ends any playback. @param {(game: Game) => unknown} action */
  #act(action) {
    this.#timeline.pause();
    return this.#enqueue(action);
  }

  /**
   * Queues an action on the game, and then renders. It resolves to whether the action succeeded.
   * @param {(game: Game) => unknown} action
   */
  #enqueue(action) {
    const game = this.game;
    // Any other action during a long search cancels it.
    if (this.#solver.isBusy) this.#solver.cancel();
    const run = async () => {
      if (!game || game !== this.game) return false;
      this.#solver.stopImproving();
      const before = game.position;
      try {
        await action(game);
      } catch (error) {
        if (game !== this.game) return false;
        const isCancelled = error instanceof DOMException && error.name === "AbortError";
        this.#message.textContent = isCancelled ? "The search was cancelled." : /** @type {Error} */ (error).message;
        this.#board.show(game.position);
        if (!isCancelled) this.onError(error);
        return false;
      }
      if (game !== this.game) return false;
      if (game.position === before) this.refresh();
      else this.#showPosition();
      return true;
    };
    return (this.#queue = this.#queue.then(run));
  }

  #showPosition() {
    if (!this.game) return;
    const { position, made, plan, cursor, history } = this.game;
    [this.#candidates, this.#hinted] = [[], undefined];
    this.#board.show(position);
    if (plan?.isBack && cursor === history.length) this.#message.textContent = "Back at the start.";
    else if (position.isSolved) this.#message.textContent = `Solved in ${counted(lengthOf(made), this.#solver.unit)}.`;
    else this.#message.textContent = position.moves.length ? "" : "No move is left.";
    this.refresh();
  }

  /** The move that a hint or a route that is laid out makes next. */
  get #advised() {
    const id = this.game?.plan && this.game.history[this.game.cursor]?.id;
    return this.#hinted ?? this.game?.position.moves.find((move) => move.id === id);
  }

  /** Renders everything but the board. */
  refresh() {
    if (!this.game) return;
    const { position, made, plan, history, cursor, engine } = this.game;
    const left = this.#showDistance.checked ? this.game.goalDistance : undefined;
    const isLost = left?.length === Infinity;
    const toGo = left ? `${left.isProved ? "" : "At most "}${thousands(left.length)} to go` : "";
    this.#count.textContent = counted(lengthOf(made), this.#solver.unit);
    this.#badge.textContent = position.isSolved ? "Solved" : isLost ? "Dead end" : toGo;
    this.#badge.className = `badge ${position.isSolved ? "good" : isLost ? "bad" : ""}`;
    this.#backButton.hidden = !cursor && !engine.startsElsewhere;
    const advised = this.#candidates.length ? undefined : this.#advised;
    if (!advised && document.activeElement === this.#next.element) this.focus();
    this.#next.show(advised, this.#hinted ? "Hint" : stepNote(this.game));
    this.#moves.show(this.#candidates.length ? this.#candidates : position.moves, advised);
    this.#overlay.trail(plan ? history : [], cursor);
    this.#overlay.point(advised);
    this.#outline();
    this.#timeline.show(this.game);
    this.#route.show(this.game);
    this.onChange();
  }

  #outline() {
    const advised = this.#advised;
    this.#overlay.outline(this.#candidates.length || !advised ? this.#candidates : [advised]);
  }

  /** Plays the one move that was found, or asks which of several. @type {(game: Game, found: Move[]) => Promise<void> | void} */
  #pick(game, found) {
    if (found.length === 1) return game.play(found[0]);
    this.#offer(found, found.length ? "Which one?" : "");
  }

  /** @type {(candidates: Move[], question: string) => void} */
  #offer(candidates, question) {
    [this.#candidates, this.#message.textContent] = [candidates, question];
  }

  /** @type {(reason: string, heading?: number[]) => void} */
  #refuse(reason, heading = [1, 0]) {
    this.#offer([], reason);
    this.#board.nudge(heading);
  }

  /** Takes what is being dragged along with the pointer, and shows where it can go. @param {Stroke} stroke */
  #follow(stroke) {
    if (stroke.isTap || !this.game) return;
    const { moves } = this.game.position;
    const [drags, [spin]] = [dragsAt(moves, stroke), spinsAt(moves, stroke)];
    if (drags.length) {
      const vector = vectorBetween(stroke.path[0], stroke.path[stroke.path.length - 1]);
      this.#board.lift(
        drags.toSorted((a, b) => a.lifted.length - b.lifted.length)[0].lifted,
        constrained(drags, vector),
      );
      this.#overlay.outline(drags.map(({ move }) => move));
    } else if (spin) this.#board.turn(spin.centre, spin.swept);
  }

  /** @type {(game: Game, stroke: Stroke | undefined) => Promise<void>} */
  async #finishStroke(game, stroke) {
    if (stroke?.isTap) return this.#tap(game, stroke);
    const [start, end] = [stroke?.path[0] ?? [], stroke?.path.at(-1) ?? []];
    const isMeant = stroke && distance(start, end) > PUT_BACK_PIXELS * stroke.pixel;
    const found = isMeant ? movesForDrag(game.position.moves, stroke) : [];
    if (found.length !== 1) this.#board.show(game.position);
    if (isMeant && !found.length) this.#refuse("That move is not open.", vectorBetween(start, end));
    else await this.#pick(game, found);
  }

  /** @type {(game: Game, tap: Stroke) => Promise<void>} */
  async #tap(game, tap) {
    const [{ moves }, before] = [game.position, this.#candidates];
    const { found, isSecond } = movesForTap(moves, tap, before);
    if (!isSecond && before.length && found.every((move) => before.includes(move))) return this.#offer([], "");
    if (!isSecond && found.some((move) => move.needsDrop)) return this.#offer(found, "Where to?");
    if (found.length) return this.#pick(game, found);
    const steps = moves.some((move) => move.walk) ? walkTo(await game.engine.walks(game.route), tap.path[0]) : [];
    if (!steps.length) return this.#refuse("No move starts or ends there.");
    const [history, stride] = [[...game.made, ...steps], Math.ceil(steps.length / WALK_FRAMES)];
    while (game === this.game) {
      await game.goTo(game.cursor + stride, history);
      if (game.cursor === history.length || game.position.isSolved || game !== this.game) return;
      this.#showPosition();
      await new Promise((resolve) => setTimeout(resolve, Math.min(100, (WALK_MS * stride) / steps.length)));
    }
  }

  /** Returns whether the key was handled. @param {string} key */
  #handleKey(key) {
    const direction = ARROW_KEYS.indexOf(key);
    const seek = (/** @type {number} */ by) => () => this.#timeline.seek((cursor) => cursor + by);
    /** @type {Record<string, (() => unknown) | undefined>} */
    const commands = {
      h: () => this.#hint(),
      s: () => this.solve(),
      b: () => this.solve(true),
      enter: () => this.#playNext(),
      u: seek(-1),
      n: seek(1),
      r: seek(-Infinity),
      p: () => this.#timeline.toggle(),
      escape: () => this.#act(() => this.#candidates.length && this.#offer([], "")),
    };
    const command = commands[key.toLowerCase()];
    const isScrolling = direction > 3 && !this.game?.position.moves.some((move) => Number(move.key) > 3);
    if (isScrolling) return false;
    if (command) command();
    else if (direction >= 0) this.#act((game) => this.#pressArrow(game, direction));
    else if (/^[1-9]$/.test(key)) {
      this.#act((game) =>
        this.#pick(game, (this.#candidates.length ? this.#candidates : game.position.moves).slice(+key - 1, +key)),
      );
    } else return false;
    return true;
  }

  /** @type {(game: Game, direction: number) => Promise<void> | void} */
  #pressArrow(game, direction) {
    const found = movesForKey(game.position.moves, direction, this.#candidates);
    return found.length ? this.#pick(game, found) : this.#refuse("That move is not open.", HEADINGS[direction]);
  }

  #playNext() {
    // Acting would cancel the search for the very move that is asked for.
    if (this.#solver.isBusy && !this.#advised) return;
    this.#act((game) => this.#advised && game.play(this.#advised));
  }

  #hint() {
    if (this.#solver.isBusy || this.#hintButton.hidden) return;
    this.#act(async (game) => {
      if (this.#hinted) return game.play(this.#hinted);
      const found = game.position.isSolved ? undefined : await this.#solver.find(game);
      if (!found) return;
      this.#hinted = game.position.moves.find(({ id }) => id === found.steps[0]?.id);
      this.#offer([], found.unproved ? this.#solver.describe(game, found) : "");
    });
  }
}

/** Where the next move stands in the route that is laid out, and what is proved of that. @param {Game} game */
function stepNote({ plan, history, cursor }) {
  if (!plan) return "";
  const proved = plan.from ? `proved shortest from step ${thousands(plan.from + 1)}` : "proved shortest";
  const claim = cursor < plan.from ? "" : plan.unproved ? "not proved best" : proved;

  const step = `Step ${thousands(cursor + 1)} of ${thousands(history.length)}${plan.isBack ? " back" : ""}`;
  return [step, claim].filter(Boolean).join(" · ");
}
