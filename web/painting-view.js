// A painting as an SVG, with each symbol drawn as its swatch.

import { CELL, centreOfCell, cornersOf, pointsDown } from "./cells.js";
import { svg } from "./dom.js";
import { boundingBox } from "./geometry.js";
import { SIDES, groupOf, hasWall, isGap, stepFrom } from "./painting.js";
import { positionAt } from "./positions.js";
import { placeSprite } from "./sprites.js";

/**
 * @typedef {import("./painting.js").Painting} Painting
 * @typedef {import("./painting.js").BoardForm} BoardForm
 */

const MARGIN = 20;
const PIECE_WIDTH = 88;

/** A symbol's picture, centred on the origin. @type {(form: BoardForm, symbol: string) => SVGElement} */
export function swatchOf(form, symbol) {
  const brush = groupOf(form, symbol)?.brushes.find((each) => each.symbol === symbol);
  if (!brush) return svg("text", { class: "symbol", y: 15, "font-size": Math.min(44, 130 / symbol.length) }, symbol);
  return svg("g", {}, ...positionAt(brush.swatch, 0).shapes.map((shape) => placeSprite(shape, undefined, false).group));
}

/** @type {(form: BoardForm, painting: Painting, cell: number, inset: number) => string} */
function cellPath(form, painting, cell, inset) {
  return `M${cornersOf(form, painting, cell, inset).join("L")}z`;
}

export class PaintingView {
  #floor = svg("path", { class: "floor" });
  #joints = svg("g");
  #symbols = svg("g");
  #walls = svg("path", { class: "walls" });
  #faults = svg("path", { class: "faults" });
  #cursor = svg("path", { class: "cursor" });
  element = svg(
    "svg",
    { class: "scene", "aria-hidden": "true" },
    this.#floor,
    this.#joints,
    this.#symbols,
    this.#walls,
    this.#faults,
    this.#cursor,
  );
  /** @type {{form: BoardForm, painting: Painting} | undefined} */
  #shown;

  /** @type {(form: BoardForm, painting: Painting) => void} */
  show(form, painting) {
    const { width, cells } = painting;
    const before = this.#shown?.painting;
    const isSameBoard = this.#shown?.form === form && before?.width === width && before.cells.length === cells.length;
    this.#shown = { form, painting };
    const numbers = [...cells.keys()];
    if (!isSameBoard) {
      const board = numbers.filter((cell) => !isGap(form, painting, cell));
      const corners = board.flatMap((cell) => cornersOf(form, painting, cell, 0));
      const margins = corners.map(([x, y]) => [x - MARGIN, y - MARGIN, 2 * MARGIN, 2 * MARGIN]);
      this.element.setAttribute("viewBox", boundingBox(margins).join(" "));
      this.#floor.setAttribute("d", board.map((cell) => cellPath(form, painting, cell, 2)).join(""));
      const groups = numbers.map((cell) =>
        svg("g", {
          transform: `translate(${centreOfCell(form, painting, cell)})`,
          class: pointsDown(form, painting, cell) && "down",
        }),
      );
      this.#symbols.replaceChildren(...groups);
    }
    /** @type {Map<string, SVGElement>} */
    const swatches = new Map();
    for (const [cell, group] of [...this.#symbols.children].entries()) {
      const symbol = cells[cell];
      if (isSameBoard && before.cells[cell] === symbol) continue;
      if (!swatches.has(symbol)) swatches.set(symbol, swatchOf(form, symbol));
      group.setAttribute("data-symbol", symbol);
      group.replaceChildren(swatches.get(symbol)?.cloneNode(true) ?? "");
    }
    this.#joints.replaceChildren(...numbers.flatMap((cell) => joints(form, painting, cell)));
    this.#walls.setAttribute("d", painting.walls.map((_, cell) => wallPath(form, painting, cell)).join(""));
  }

  /** Marks the cells that a mistake names. @param {number[]} cells */
  markFaults(cells) {
    const shown = this.#shown;
    this.#faults.setAttribute(
      "d",
      cells.map((cell) => shown && cellPath(shown.form, shown.painting, cell, 4)).join(""),
    );
  }

  /** @param {number} cell */
  moveCursor(cell) {
    this.#cursor.setAttribute("d", this.#shown ? cellPath(this.#shown.form, this.#shown.painting, cell, 0) : "");
  }
}

/** What joins a cell of a piece to the next ones down and right. @type {(form: BoardForm, painting: Painting, cell: number) => SVGElement[]} */
function joints(form, painting, cell) {
  const [symbol, [x, y]] = [painting.cells[cell], centreOfCell(form, painting, cell)];
  const isSame = (/** @type {number[]} */ by) => painting.cells[stepFrom(painting, cell, by) ?? -1] === symbol;
  const joined = [SIDES[1], SIDES[3]].filter(isSame);
  if (joined.length === 2 && isSame([1, 1])) joined.push([1, 1]);
  const group = joined.length && symbol !== form.blank ? groupOf(form, symbol) : undefined;
  if (group?.usage !== "piece") return [];
  return joined.map(([rows, columns]) => {
    const joint = svg("path", {
      d: `M${x} ${y}l${columns * CELL} ${rows * CELL}`,
      "stroke-width": PIECE_WIDTH,
      "stroke-linecap": "butt",
    });
    joint.style.stroke = group.brushes.find((brush) => brush.symbol === symbol)?.colour ?? "none";
    return joint;
  });
}

/** @type {(form: BoardForm, painting: Painting, cell: number) => string} */
function wallPath(form, painting, cell) {
  const [x, y] = centreOfCell(form, painting, cell).map((part) => part - CELL / 2);
  const sides = [`M${x} ${y}h${CELL}`, `M${x} ${y + CELL}h${CELL}`, `M${x} ${y}v${CELL}`, `M${x + CELL} ${y}v${CELL}`];
  return sides.filter((_, side) => hasWall(painting, cell, side)).join("");
}
