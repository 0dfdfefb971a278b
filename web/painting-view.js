// A painting as an SVG, with each symbol drawn as its swatch.

import { svg } from "./dom.js";
import { SIDES, groupOf, hasWall, heightOf, placeOf, stepFrom } from "./painting.js";
import { positionAt } from "./positions.js";
import { placeSprite } from "./sprites.js";

/**
 * @typedef {import("./painting.js").Painting} Painting
 * @typedef {import("./painting.js").BoardForm} BoardForm
 */

/** The side of a cell. As in a model's picture, the centre of the first is at this distance along both axes. */
export const CELL = 100;
const MARGIN = 20;
const PIECE_WIDTH = 88;

/** A symbol's picture, centred on the origin. @type {(form: BoardForm, symbol: string) => SVGElement} */
export function swatchOf(form, symbol) {
  const brush = groupOf(form, symbol)?.brushes.find((each) => each.symbol === symbol);
  if (!brush) return svg("text", { class: "symbol", y: 15, "font-size": Math.min(44, 130 / symbol.length) }, symbol);
  return svg("g", {}, ...positionAt(brush.swatch, 0).shapes.map((shape) => placeSprite(shape, undefined, false).group));
}

/** @type {(painting: Painting, cell: number) => number[]} */
export function centreOfCell(painting, cell) {
  return placeOf(painting, cell)
    .map((part) => (part + 1) * CELL)
    .reverse();
}

/** The cell at a point, or the nearest to it. @type {(painting: Painting, point: number[]) => number} */
export function cellAt(painting, [x, y]) {
  const clamp = (/** @type {number} */ at, /** @type {number} */ count) =>
    Math.max(0, Math.min(count - 1, Math.round(at / CELL) - 1));
  return clamp(y, heightOf(painting)) * painting.width + clamp(x, painting.width);
}

/** @type {(painting: Painting, cell: number, inset: number) => string} */
function squarePath(painting, cell, inset) {
  const [[x, y], side] = [centreOfCell(painting, cell), CELL - 2 * inset];
  return `M${x - side / 2} ${y - side / 2}h${side}v${side}h${-side}z`;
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
      const corner = CELL / 2 - MARGIN;
      this.element.setAttribute(
        "viewBox",
        `${corner} ${corner} ${width * CELL + 2 * MARGIN} ${heightOf(painting) * CELL + 2 * MARGIN}`,
      );
      this.#floor.setAttribute(
        "d",
        numbers.map((cell) => (form.gaps?.includes(cell) ? "" : squarePath(painting, cell, 2))).join(""),
      );
      this.#symbols.replaceChildren(
        ...numbers.map((cell) => svg("g", { transform: `translate(${centreOfCell(painting, cell)})` })),
      );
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
    this.#walls.setAttribute("d", painting.walls.map((_, cell) => wallPath(painting, cell)).join(""));
  }

  /** Marks the cells that a mistake names. @param {number[]} cells */
  markFaults(cells) {
    const painting = this.#shown?.painting;
    this.#faults.setAttribute("d", cells.map((cell) => painting && squarePath(painting, cell, 4)).join(""));
  }

  /** @param {number} cell */
  moveCursor(cell) {
    this.#cursor.setAttribute("d", this.#shown ? squarePath(this.#shown.painting, cell, 0) : "");
  }
}

/** What joins a cell of a piece to the next ones down and right. @type {(form: BoardForm, painting: Painting, cell: number) => SVGElement[]} */
function joints(form, painting, cell) {
  const [symbol, [x, y]] = [painting.cells[cell], centreOfCell(painting, cell)];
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

/** @type {(painting: Painting, cell: number) => string} */
function wallPath(painting, cell) {
  const [x, y] = centreOfCell(painting, cell).map((part) => part - CELL / 2);
  const sides = [`M${x} ${y}h${CELL}`, `M${x} ${y + CELL}h${CELL}`, `M${x} ${y}v${CELL}`, `M${x + CELL} ${y}v${CELL}`];
  return sides.filter((_, side) => hasWall(painting, cell, side)).join("");
}
