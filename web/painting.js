// A board that is being painted, and the edits to it. Every edit gives a new painting.

/**
 * @typedef {object} Painting As crates/workbench/src/painting.rs reads it.
 * @property {number} version
 * @property {number} width
 * @property {string[]} cells The symbol in each, row by row.
 * @property {number[]} walls For each cell, a bit for a thin wall above, below, left and right of it. It may be empty.
 *
 * @typedef {object} Brush
 * @property {string} symbol
 * @property {boolean} isSpare Whether it is in the palette only while it is on the board.
 * @property {string | null} colour
 * @property {import("./positions.js").PositionTable} swatch
 *
 * @typedef {{meaning: string, usage: "paint" | "piece" | "token", brushes: Brush[]}} BrushGroup
 *
 * @typedef {object} BoardForm As crates/workbench/src/boards.rs writes it.
 * @property {string} name
 * @property {Painting | null} painting
 * @property {BrushGroup[]} groups
 * @property {string} blank
 * @property {boolean} isOpen
 * @property {string[][]} sole
 * @property {number[] | null} gaps
 * @property {string} style
 */

/** The rows and columns of a step up, down, left and right. */
export const SIDES = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];
export const MAX_CELLS = 10_000;
/** The symbol that the language itself takes for a wall. */
const WALL = "#";

/** @param {Painting} painting */
export function heightOf({ cells, width }) {
  return cells.length / width;
}

/** The row and the column of a cell. @type {(painting: Painting, cell: number) => number[]} */
export function placeOf({ width }, cell) {
  return [Math.floor(cell / width), cell % width];
}

/** The cell so many rows and columns away, if there is one. @type {(painting: Painting, cell: number, by: number[]) => number | undefined} */
export function stepFrom(painting, cell, [rows, columns]) {
  const [row, column] = placeOf(painting, cell).map((part, axis) => part + (axis ? columns : rows));
  const isInside = row >= 0 && column >= 0 && row < heightOf(painting) && column < painting.width;
  return isInside ? row * painting.width + column : undefined;
}

/** A cell's name, as in a spreadsheet. @type {(painting: Painting, cell: number) => string} */
export function nameOf(painting, cell) {
  const [row, column] = placeOf(painting, cell);
  let letters = "";
  for (let rest = column + 1; rest > 0; rest = Math.floor((rest - 1) / 26)) {
    letters = String.fromCharCode(97 + ((rest - 1) % 26)) + letters;
  }
  return `${letters}${row + 1}`;
}

/** The cells of the rectangle that has two others as corners. @type {(painting: Painting, a: number, b: number) => number[]} */
export function rectangle(painting, a, b) {
  const [first, last] = [placeOf(painting, a), placeOf(painting, b)];
  const isBetween = (/** @type {number} */ part, /** @type {number} */ axis) =>
    (part - first[axis]) * (part - last[axis]) <= 0;
  return [...painting.cells.keys()].filter((cell) => placeOf(painting, cell).every(isBetween));
}

/** Whether the board's cells are hexagons or triangles, among which a space is no cell. @param {BoardForm} form */
function hasHoles({ style }) {
  return style === "hexes" || style === "triangles";
}

/** Whether a place is no part of the board. @type {(form: BoardForm, painting: Painting, cell: number) => boolean} */
export function isGap(form, { cells }, cell) {
  return hasHoles(form) ? cells[cell] === " " : (form.gaps?.includes(cell) ?? false);
}

/** @type {(form: BoardForm, symbol: string) => BrushGroup | undefined} */
export function groupOf({ groups }, symbol) {
  return groups.find(({ brushes }) => brushes.some((brush) => brush.symbol === symbol));
}

/**
 * Puts a symbol in some cells. A piece that is painted over goes whole. A symbol that may stand only once leaves its
 * old cell, and a token changes places with the one that it meets.
 * @type {(form: BoardForm, painting: Painting, targets: number[], symbol: string) => Painting}
 */
export function painted(form, painting, targets, symbol) {
  const open = targets.filter((cell) => !isGap(form, painting, cell));
  if (!open.length) return painting;
  const isToken = (/** @type {string} */ each) => groupOf(form, each)?.usage === "token";
  const rivals = form.sole.find((symbols) => symbols.includes(symbol)) ?? (isToken(symbol) ? [symbol] : []);
  const cells = new Set(rivals.length ? open.slice(-1) : open);
  const covered = [...new Set([...cells].map((cell) => painting.cells[cell]))].filter((each) => each !== symbol);
  const broken = covered.filter((each) => groupOf(form, each)?.usage === "piece");
  const left = (isToken(symbol) && covered.find(isToken)) || form.blank;
  const paint = (/** @type {string} */ old, /** @type {number} */ cell) =>
    cells.has(cell) ? symbol : rivals.includes(old) ? left : broken.includes(old) ? form.blank : old;
  return { ...painting, cells: painting.cells.map(paint) };
}

/** Swaps two cells, or shifts a whole piece if it fits. @type {(form: BoardForm, painting: Painting, from: number, to: number) => Painting} */
export function moved(form, painting, from, to) {
  const [symbol, { cells }] = [painting.cells[from], painting];
  if ([from, to].some((cell) => isGap(form, painting, cell))) return painting;
  const isPiece = (/** @type {number} */ cell) => groupOf(form, cells[cell])?.usage === "piece";
  if (!isPiece(from))
    return isPiece(to) ? painting : { ...painting, cells: cells.with(from, cells[to]).with(to, symbol) };
  const by = placeOf(painting, to).map((part, axis) => part - placeOf(painting, from)[axis]);
  const targets = [...cells.keys()]
    .filter((cell) => cells[cell] === symbol)
    .map((cell) => stepFrom(painting, cell, by));
  if (!targets.every((cell) => cell !== undefined && [symbol, form.blank].includes(cells[cell]))) return painting;
  return {
    ...painting,
    cells: cells.map((old, cell) => (targets.includes(cell) ? symbol : old === symbol ? form.blank : old)),
  };
}

/** @type {(painting: Painting, cell: number, side: number) => boolean} */
export function hasWall({ walls }, cell, side) {
  return (((walls[cell] ?? 0) >> side) & 1) === 1;
}

/** Adds or removes a thin wall, in both of the cells that it parts. @type {(painting: Painting, cell: number, side: number, isThere: boolean) => Painting} */
export function walled(painting, cell, side, isThere) {
  const walls = painting.walls.length ? [...painting.walls] : painting.cells.map(() => 0);
  const set = (/** @type {number | undefined} */ at, /** @type {number} */ bit) => {
    if (at !== undefined) walls[at] = isThere ? walls[at] | (1 << bit) : walls[at] & ~(1 << bit);
  };
  set(cell, side);
  set(stepFrom(painting, cell, SIDES[side]), side ^ 1);
  return { ...painting, walls };
}

/** The sides of a cell that are the board's edge, as bits. @type {(painting: Painting, cell: number) => number} */
function outerSides(painting, cell) {
  return SIDES.reduce((bits, by, side) => bits | (stepFrom(painting, cell, by) === undefined ? 1 << side : 0), 0);
}

/** The wall round a board, if its edge holds little else. @param {BoardForm} form @param {Painting} painting */
function frameOf(form, painting) {
  const edge = painting.cells.filter((symbol, cell) => outerSides(painting, cell) && symbol !== form.blank);
  const isFrame = edge.length >= painting.width + heightOf(painting) && edge.every((symbol) => symbol === WALL);
  return isFrame && !hasHoles(form) ? WALL : undefined;
}

/** An empty board, within its outer wall if it has one. @type {(form: BoardForm, painting: Painting) => Painting} */
export function cleared(form, painting) {
  const frame = frameOf(form, painting) ?? form.blank;
  const cells = painting.cells.map((old, cell) =>
    isGap(form, painting, cell) ? old : outerSides(painting, cell) ? frame : form.blank,
  );
  return { ...painting, cells, walls: painting.walls.map((_, cell) => outerSides(painting, cell)) };
}

/**
 * The board with one row or column more or less, at its end. An outer wall moves with the edge.
 * @param {BoardForm} form
 * @param {Painting} painting
 * @param {number} axis 0 for rows, and 1 for columns.
 * @param {number} change 1 or -1.
 * @returns {Painting}
 */
export function resized(form, painting, axis, change) {
  const [old, frame] = [[heightOf(painting), painting.width], frameOf(form, painting)];
  const [height, width] = old.with(axis, old[axis] + change);
  if (Math.min(height, width) < (frame ? 3 : 1) || height * width > MAX_CELLS) return painting;
  const result = { ...painting, width, cells: Array.from({ length: height * width }, () => form.blank) };
  const [last, kept] = [old[axis] + change - 1, Math.min(old[axis], old[axis] + change) - (frame ? 1 : 0)];
  const sources = result.cells.map((_, cell) => {
    const place = placeOf(result, cell);
    const [row, column] = place.with(
      axis,
      place[axis] < kept ? place[axis] : frame && place[axis] === last ? old[axis] - 1 : NaN,
    );
    return row * painting.width + column;
  });
  const [row, column] = placeOf(
    painting,
    painting.cells.findIndex((symbol) => symbol !== " "),
  );
  const isBetweenHexes = (/** @type {number[]} */ place) =>
    form.style === "hexes" && (place[0] + place[1] + row + column) % 2 === 1;
  const fresh = (/** @type {number} */ cell) =>
    frame && outerSides(result, cell) ? frame : isBetweenHexes(placeOf(result, cell)) ? " " : form.blank;
  const wallsOf = (/** @type {number} */ source, /** @type {number} */ cell) => {
    if (Number.isNaN(source)) return outerSides(result, cell);
    const [before, after] = [outerSides(painting, source), outerSides(result, cell)];
    return (painting.walls[source] & ~(before & ~after)) | (after & ~before);
  };
  const cells = sources.map((source, cell) => painting.cells[source] ?? fresh(cell));
  return { ...result, cells, walls: painting.walls.length ? sources.map(wallsOf) : [] };
}
