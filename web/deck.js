// Positions, as src/page/deck.rs writes them.

/**
 * @typedef {number[]} Area Left, top, width and height.
 * @typedef {{text: string, size: number, colour: string, at: number[]}} Label
 * @typedef {{id: number, label: string, wording: string | null, cost: number}} Step
 * @typedef {Step & {rule: number, direction: number | null, grabs: Area[], drops: Area[]}} Move
 * @typedef {{shapes: Shape[], moves: Move[], isSolved: boolean, stage: Area}} Position
 *
 * @typedef {object} Look
 * @property {string} path
 * @property {number | null} stroke The width of its line, if it is not filled.
 * @property {string} colour
 * @property {[string, number] | null} edge The colour and width of a line beneath it, if it is very pale.
 * @property {number} opacity
 * @property {Label | null} label
 *
 * @typedef {object} Shape
 * @property {number} statement What drew it.
 * @property {Look} look
 * @property {string} lookKey The same for shapes that look alike, in any deck.
 * @property {number[]} pose An origin, a turn about it in degrees, and a place from there.
 *
 * @typedef {object} Deck
 * @property {Area} stage What all the positions cover.
 * @property {Look[]} looks
 * @property {[number, number, number[]][]} shapes A statement, a look and a pose.
 * @property {Move[]} moves
 * @property {[number, number[], number[], number][]} positions How many shapes each shares with the first, its
 *   other shapes, its moves, and whether it is a goal.
 */

/**
 * @param {Deck} deck
 * @param {number} number
 * @returns {Position}
 */
export function positionIn(deck, number) {
  const [shared, own, moves, isSolved] = deck.positions[number];
  /** @type {string[]} */
  const keys = [];
  const shapes = [...deck.positions[0][1].slice(0, shared), ...own].map((shape) => {
    const [statement, look, pose] = deck.shapes[shape];
    return { statement, look: deck.looks[look], lookKey: (keys[look] ??= JSON.stringify(deck.looks[look])), pose };
  });
  return { shapes, moves: moves.map((move) => deck.moves[move]), isSolved: isSolved === 1, stage: deck.stage };
}

/** The least area that holds some others. @param {Area[]} areas */
export function around(areas) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y, width, height] of areas) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return [left, top, right - left, bottom - top];
}

/** @param {Area[]} areas */
export function middleOf(areas) {
  const [x, y, width, height] = around(areas);
  return [x + width / 2, y + height / 2];
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
