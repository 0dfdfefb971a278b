// Positions, as crates/workbench/src/positions.rs writes them.

/**
 * @typedef {number[]} Rect Left, top, width and height.
 * @typedef {{text: string, size: number, colour: string, at: number[]}} Label
 * @typedef {number[][]} Curve A start and an end, with a point between them if it is a bow.
 * @typedef {{id: number, label: string, wording: string | null, cost: number, track: Curve[], columns?: string}} Step
 * @typedef {{from: Rect[] | null, shift: number[], lifted: [number, number[]][]}} Drag
 * @typedef {{to: number[], goesOn: boolean}} Walk
 * @typedef {Step & Gesture} Move
 * @typedef {{shapes: Shape[], moves: Move[], isSolved: boolean, viewBox: Rect}} Position
 *
 * @typedef {object} Gesture The inputs that make a move. crates/render/src/controls decides them.
 * @property {number | null} direction Up, down, left, right and then the diagonals, from 0.
 * @property {number | null} key The direction of its arrow key.
 * @property {boolean} takesSwipe
 * @property {boolean} needsDrop
 * @property {Rect[]} grabs
 * @property {Rect[]} drops
 * @property {(Rect[] | null)[]} taps Its first and its second, where they are not just its grabs and its drops.
 * @property {Drag[]} drags
 * @property {[Rect, number] | null} spin What turns, and by how many degrees.
 * @property {Walk | null} walk
 *
 * @typedef {object} Appearance
 * @property {string} path
 * @property {number | null} stroke The width of its line, if it is not filled.
 * @property {string} colour
 * @property {[string, number] | null} edge The colour and width of its border, which a very pale shape has.
 * @property {number} opacity
 * @property {Label | null} label
 *
 * @typedef {object} Shape
 * @property {number} statement The statement of the view that drew it.
 * @property {Appearance} appearance
 * @property {string} appearanceKey The same for shapes that look alike, in any table.
 * @property {number[]} pose An origin, a rotation about it in degrees, and an offset from there.
 *
 * @typedef {object} PositionTable
 * @property {Rect} stage The bounding box of all the positions.
 * @property {Appearance[]} looks
 * @property {[number, number, number[]][]} shapes A statement, an index into `looks`, and a pose.
 * @property {Move[]} moves
 * @property {[number, number[], number[], number][]} positions How many shapes each shares with the first, its
 *   other shapes, its moves, and whether it is a goal.
 */

/**
 * @param {PositionTable} table
 * @param {number} index
 * @returns {Position}
 */
export function positionAt(table, index) {
  const [shared, own, moves, isSolved] = table.positions[index];
  /** @type {string[]} */
  const keys = [];
  const shapes = [...table.positions[0][1].slice(0, shared), ...own].map((shape) => {
    const [statement, id, pose] = table.shapes[shape];
    const appearance = table.looks[id];
    return { statement, appearance, appearanceKey: (keys[id] ??= JSON.stringify(appearance)), pose };
  });
  return { shapes, moves: moves.map((move) => table.moves[move]), isSolved: isSolved === 1, viewBox: table.stage };
}
