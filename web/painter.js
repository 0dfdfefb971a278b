// Paints a board by pointer or by keyboard, with the tool that is chosen in the palette.

import { CELL, cellAt, centreOfCell } from "./cells.js";
import { button, html, iconButton } from "./dom.js";
import { distance, vectorBetween } from "./geometry.js";
import {
  SIDES,
  cleared,
  groupOf,
  hasWall,
  heightOf,
  isGap,
  moved,
  nameOf,
  painted,
  rectangle,
  resized,
  stepFrom,
  walled,
} from "./painting.js";
import { PaintingView } from "./painting-view.js";
import { Palette, firstTool, unusedSymbol } from "./palette.js";
import { trackStrokes } from "./strokes.js";

/**
 * @typedef {import("./painting.js").BoardForm} BoardForm
 * @typedef {import("./painting.js").Painting} Painting
 * @typedef {import("./palette.js").Tool} Tool
 */

const ARROWS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
const HELP =
  "The board to paint. Arrows choose a cell, Space paints it, Shift and an arrow drag, and a symbol's key puts it there.";

/** A path with no gap wider than `pitch`. @type {(path: number[][], pitch: number) => number[][]} */
function filledIn(path, pitch) {
  return path.flatMap((point, index) => {
    const before = path[index - 1] ?? point;
    const count = Math.max(1, Math.ceil(distance(before, point) / pitch));
    return Array.from({ length: count }, (_, step) =>
      before.map((part, axis) => part + ((point[axis] - part) * (step + 1)) / count),
    );
  });
}

/** The cell and the side of the thin wall that is nearest to a point. @type {(form: BoardForm, painting: Painting, point: number[]) => number[]} */
function wallAt(form, painting, point) {
  const cell = cellAt(form, painting, point);
  const [dx, dy] = vectorBetween(centreOfCell(form, painting, cell), point);
  return [cell, Math.abs(dy) > Math.abs(dx) ? +(dy > 0) : 2 + +(dx > 0)];
}

/** The walls along a path: one for each step from a corner to the next. @type {(form: BoardForm, painting: Painting, path: number[][]) => number[][]} */
function wallsAlong(form, painting, path) {
  const corners = filledIn(path, CELL / 8).map((point) => point.map((part) => (Math.floor(part / CELL) + 0.5) * CELL));
  const steps = corners
    .slice(1)
    .flatMap((corner, index) => (distance(corner, corners[index]) === CELL ? [[corner, corners[index]]] : []));
  const walls = steps.map(([a, b]) => wallAt(form, painting, [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]));
  return walls.length ? walls : [wallAt(form, painting, path[path.length >> 1])];
}

/** Where an arrow key goes. Hexagons stand in every second column, so up and down zigzag. @type {(form: BoardForm, painting: Painting, cell: number, side: number) => number} */
function nextCell(form, painting, cell, side) {
  const [rows, columns] = SIDES[side];
  const steps =
    form.style !== "hexes"
      ? [SIDES[side]]
      : columns
        ? [[0, 2 * columns]]
        : [
            [rows, rows],
            [rows, -rows],
          ];
  const targets = steps.map((by) => stepFrom(painting, cell, by));
  return targets.find((target) => target !== undefined && (form.gaps || !isGap(form, painting, target))) ?? cell;
}

export class Painter {
  #view = new PaintingView();
  #canvas = html(
    "div",
    { class: "stage easel", tabindex: 0, role: "application", "aria-label": HELP },
    this.#view.element,
  );
  #announcement = html("span", { class: "unseen", "aria-live": "polite" });
  #palette = new Palette((tool) => this.#choose(tool));
  #sizes = [html("span"), html("span")];
  #resizers = ["row", "column"].map((line, axis) =>
    html(
      "div",
      { class: "stepper" },
      iconButton("minus", `Remove a ${line}`, () => this.#edit((form, painting) => resized(form, painting, axis, -1))),
      this.#sizes[axis],
      iconButton("plus", `Add a ${line}`, () => this.#edit((form, painting) => resized(form, painting, axis, 1))),
    ),
  );
  element = html(
    "div",
    { class: "painter" },
    this.#canvas,
    this.#palette.element,
    html(
      "div",
      { class: "row sizes" },
      ...this.#resizers,
      button("Clear", () => this.#clear()),
      this.#announcement,
    ),
  );
  /** @type {{form: BoardForm, painting: Painting, tool: Tool} | undefined} */
  #state;
  /** The painting with the stroke so far. @type {Painting | undefined} */
  #preview;
  #cursor = 0;
  /** The cells that Shift and the arrows have passed, while Shift is down. @type {number[]} */
  #keyPath = [];
  #onPaint;

  /** @param {(name: string, painting: Painting) => void} onPaint */
  constructor(onPaint) {
    this.#onPaint = onPaint;
    trackStrokes(this.#canvas, this.#view.element, {
      move: (stroke) => this.#showPreview(this.#stroked(stroke.path, stroke.isTap)),
      end: (stroke) => this.#finish(stroke && this.#stroked(stroke.path, stroke.isTap)),
    });
    this.#canvas.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#handleKey(event)) event.preventDefault();
    });
    this.#canvas.addEventListener("keyup", ({ key }) => key === "Shift" && this.#finish(this.#preview));
    this.#canvas.addEventListener("blur", () => this.#keyPath.length && this.#finish(this.#preview));
  }

  /** Forgets the chosen tool. */
  reset() {
    [this.#state, this.#cursor] = [undefined, 0];
  }

  /** @type {(form: BoardForm, painting: Painting) => void} */
  show(form, painting) {
    const old = this.#state;
    const isAlike = old?.form.name === form.name && !old.painting.walls.length === !painting.walls.length;
    const tool = isAlike ? old.tool : firstTool(form, painting);
    this.#state = { form, painting, tool };
    this.#cursor = Math.min(this.#cursor, painting.cells.length - 1);
    this.#view.show(form, this.#preview ?? painting);
    this.#view.moveCursor(this.#cursor);
    this.#palette.show(form, painting, tool);
    this.#sizes[0].textContent = `${heightOf(painting)} high`;
    this.#sizes[1].textContent = `${painting.width} wide`;
    for (const resizer of this.#resizers) resizer.hidden = form.gaps !== null;
  }

  /** Marks the cells that some messages name. @param {string[]} messages */
  markFaults(messages) {
    const [painting, words] = [this.#state?.painting, new Set(messages.flatMap((message) => message.split(/\W+/)))];
    this.#view.markFaults(
      painting ? [...painting.cells.keys()].filter((cell) => words.has(nameOf(painting, cell))) : [],
    );
  }

  /** @param {Tool} tool */
  #choose(tool) {
    if (!this.#state) return;
    this.#state.tool = tool;
    this.#palette.show(this.#state.form, this.#state.painting, tool);
  }

  /** The painting after a stroke of the chosen tool. @type {(path: number[][], isTap: boolean) => Painting | undefined} */
  #stroked(path, isTap) {
    if (!this.#state) return undefined;
    const { form, painting, tool } = this.#state;
    if (tool.kind === "wall") {
      const walls = isTap ? [wallAt(form, painting, path[0])] : wallsAlong(form, painting, path);
      const adds = !hasWall(painting, walls[0][0], walls[0][1]);
      return walls.reduce((result, [cell, side]) => walled(result, cell, side, adds), painting);
    }
    const cells = filledIn(isTap ? path.slice(0, 1) : path, CELL / 3).map((point) => cellAt(form, painting, point));
    const [first, last] = [cells[0], cells[cells.length - 1]];
    if (tool.kind === "move") return moved(form, painting, first, last);
    const symbol = tool.kind === "symbol" ? tool.symbol : unusedSymbol(form, painting, tool.group);
    if (symbol === undefined) return painting;
    const isNewPiece = groupOf(form, symbol)?.usage === "piece" && !painting.cells.includes(symbol);
    return painted(form, painting, isNewPiece ? rectangle(painting, first, last) : cells, symbol);
  }

  /** @param {Painting | undefined} preview */
  #showPreview(preview) {
    this.#preview = preview;
    if (this.#state) this.#view.show(this.#state.form, preview ?? this.#state.painting);
  }

  /** Ends a stroke. Without a result, it is dropped. @param {Painting | undefined} result */
  #finish(result) {
    this.#keyPath = [];
    this.#showPreview(undefined);
    if (!result || !this.#state) return;
    const { form, painting, tool } = this.#state;
    const symbol =
      tool.kind === "new" ? unusedSymbol(form, painting, tool.group) : tool.kind === "symbol" && tool.symbol;
    const usage = symbol && groupOf(form, symbol)?.usage;
    // A new colour goes on being painted, and after a token comes the next that is missing.
    if (symbol && usage === "paint") this.#state.tool = { kind: "symbol", symbol };
    if (usage === "token" && tool.kind === "symbol")
      this.#state.tool = missingToken(form, result, tool.symbol) ?? { kind: "move" };
    this.#edit(() => result);
  }

  #clear() {
    if (!this.#state) return;
    const { form, painting } = this.#state;
    this.#state.tool = missingToken(form, cleared(form, painting)) ?? this.#state.tool;
    this.#edit(cleared);
  }

  /** @param {(form: BoardForm, painting: Painting) => Painting} edit */
  #edit(edit) {
    if (!this.#state) return;
    const { form, painting } = this.#state;
    const result = edit(form, painting);
    this.show(form, result);
    if (JSON.stringify(result) !== JSON.stringify(painting)) this.#onPaint(form.name, result);
  }

  /** Returns whether the key was handled. @param {KeyboardEvent} event */
  #handleKey({ key, shiftKey }) {
    if (!this.#state) return false;
    const [{ form, painting, tool }, side, cell] = [this.#state, ARROWS.indexOf(key), this.#cursor];
    const pathOf = (/** @type {number[]} */ cells) => cells.map((each) => centreOfCell(form, painting, each));
    const typed = [key, key.toUpperCase()].find((symbol) => groupOf(form, symbol));
    if (side >= 0 && shiftKey && tool.kind === "wall") {
      this.#edit(() => walled(painting, cell, side, !hasWall(painting, cell, side)));
    } else if (side >= 0) {
      this.#cursor = nextCell(form, painting, cell, side);
      if (shiftKey) this.#keyPath.push(cell, this.#cursor);
      if (shiftKey) this.#showPreview(this.#stroked(pathOf(this.#keyPath), false));
    } else if (key === " " || key === "Enter") {
      if (tool.kind !== "wall") this.#finish(this.#stroked(pathOf([cell]), true));
    } else if (key === "Delete" || key === "Backspace") {
      this.#edit(() => painted(form, painting, [cell], form.blank));
    } else if (typed) {
      do this.#cursor = (this.#cursor + 1) % painting.cells.length;
      while (isGap(form, painting, this.#cursor));
      this.#edit(() => painted(form, painting, [cell], typed));
    } else return false;
    this.#view.moveCursor(this.#cursor);
    const symbol = this.#state.painting.cells[this.#cursor];
    this.#announcement.textContent = `${nameOf(painting, this.#cursor)}: ${symbol} ${groupOf(form, symbol)?.meaning ?? ""}`;
    return true;
  }
}

/** The tool for the first token that the board lacks, from `after` on. @type {(form: BoardForm, painting: Painting, after?: string) => Tool | undefined} */
function missingToken({ groups }, { cells }, after) {
  const brushes = groups.flatMap(({ usage, brushes }) => (usage === "token" ? brushes : []));
  const tokens = brushes.filter(({ isSpare }) => !isSpare).map(({ symbol }) => symbol);
  const symbol = [...tokens.slice(tokens.indexOf(after ?? "") + 1), ...tokens].find((token) => !cells.includes(token));
  return symbol === undefined ? undefined : { kind: "symbol", symbol };
}
