// What is drawn over the board: where a piece can go, the arrow of the next move, and the trail of a route.

import { svg } from "./dom.js";
import { boundingBox, centreOf, distance, vectorBetween } from "./geometry.js";

/**
 * @typedef {import("./positions.js").Move} Move
 * @typedef {import("./positions.js").Step} Step
 * @typedef {import("./positions.js").Curve} Curve
 */

/** A move that changes more rectangles than this is not outlined. */
const MAX_OUTLINED = 9;
const MAX_TRAIL_STEPS = 5000;
/** The steps of a longer route are not numbered on the board. */
const MAX_NUMBERED = 80;
const LABEL_REACH = 30;
const NUMBER_SIZE = 34;
const NUMBERS_IN_ROW = 5;

/** The SVG path of a line or a circular bow, and the heading at its end. @param {Curve} curve */
function curvePath(curve) {
  const [from, through, to] = [curve[0], curve[1], curve[curve.length - 1]];
  const [a, b] = [vectorBetween(from, through), vectorBetween(through, to)];
  const [cross, dot] = [a[0] * b[1] - a[1] * b[0], a[0] * b[0] + a[1] * b[1]];
  const [dx, dy] = vectorBetween(from, to);
  if (Math.abs(cross) < 1) return { path: `M${from}L${to}`, heading: Math.atan2(dy, dx) };
  const turn = Math.atan2(cross, dot);
  const radius = distance(from, to) / 2 / Math.abs(Math.sin(turn));
  return {
    path: `M${from}A${radius} ${radius} 0 ${+(dot < 0)} ${+(cross > 0)} ${to}`,
    heading: Math.atan2(dy, dx) + turn,
  };
}

/** A line that starts a little late, or a smaller bow, so as not to hide what the piece and its way show. @param {Curve} curve */
function clearOfLabels(curve) {
  const [from, to] = [curve[0], curve[curve.length - 1]];
  /** @type {(point: number[], target: number[], share: number) => number[]} */
  const toward = (point, target, share) => point.map((part, axis) => part + share * (target[axis] - part));
  if (curve.length > 2) return curve.map((point) => toward(point, toward(from, to, 0.5), 0.45));
  return [toward(from, to, Math.min(0.3, LABEL_REACH / distance(from, to))), to];
}

/** The curves that show a move: its turn, its piece's track, or else a pointer at where to tap. @param {Move} move */
function curvesOf({ spin, track, grabs }) {
  if (spin) {
    const [[x, y], radius] = [centreOf([spin[0]]), spin[0][2] * 0.36];
    const half = (Math.sign(spin[1]) * Math.max(100, Math.abs(spin[1])) * Math.PI) / 360;
    return [[-half, 0, half].map((angle) => [x + radius * Math.sin(angle), y - radius * Math.cos(angle)]), ...track];
  }
  if (track.length || !grabs.length) return track.map(clearOfLabels);
  const [x, y] = centreOf(grabs);
  return [
    [
      [x + 60, y + 60],
      [x + 8, y + 8],
    ],
  ];
}

export class Overlay {
  #trail = svg("g", { class: "trail" });
  #outlines = svg("g", { class: "outlines" });
  #arrows = svg("g", { class: "arrows" });
  #board;

  /** @param {import("./board.js").Board} board */
  constructor(board) {
    this.#board = board;
    board.element.append(this.#trail, this.#outlines, this.#arrows);
  }

  /** Outlines what some moves pick up, and where they drop it. @param {Move[]} moves */
  outline(moves) {
    /** @type {Map<string, SVGElement>} */
    const outlines = new Map();
    for (const kind of /** @type {const} */ (["drops", "grabs"])) {
      for (const move of moves.filter((move) => move[kind].length && move[kind].length <= MAX_OUTLINED)) {
        const box = boundingBox(move[kind]);
        const isSolid = move[kind].reduce((sum, rect) => sum + rect[2] * rect[3], 1) >= box[2] * box[3];
        for (const [x, y, width, height] of isSolid ? [box] : move[kind]) {
          outlines.set([x, y, width, height].join(), svg("rect", { class: kind, x, y, width, height, rx: 16 }));
        }
      }
    }
    this.#outlines.replaceChildren(...outlines.values());
  }

  /** @param {Move | undefined} move */
  point(move) {
    const widest = Math.max(...this.#board.viewBox.slice(2)) / 42;
    const arrows = (move ? curvesOf(move) : []).flatMap((curve) => {
      const [{ path, heading }, end] = [curvePath(curve), curve[curve.length - 1]];
      const width = Math.min(widest, distance(curve[0], end) / 4.5);
      const barbs = [-0.6, 0.6].map((angle) =>
        [Math.cos, Math.sin].map((f, axis) => end[axis] - 2.2 * width * f(heading + angle)),
      );
      const d = `${path}M${barbs[0]}L${end}L${barbs[1]}`;
      return [1.6, 1].map((factor) => svg("path", { d, class: factor > 1 && "edge", "stroke-width": width * factor }));
    });
    this.#arrows.replaceChildren(...arrows);
  }

  /**
   * Draws a route, if one piece travels all of it. Where it takes named ways, each shows the numbers of its steps.
   * @param {Step[]} steps
   * @param {number} made How many of them were made.
   */
  trail(steps, made) {
    const joins = (/** @type {Step} */ { track }, /** @type {number} */ index) =>
      track.length && (!index || distance(track[0][0], steps[index - 1].track.at(-1)?.at(-1) ?? []) < 1);
    const isShown = steps.length > 1 && steps.length <= MAX_TRAIL_STEPS && steps.every(joins);
    if (!isShown) return this.#trail.replaceChildren();
    const pathOf = (/** @type {Step[]} */ some) =>
      some.flatMap(({ track }) => track.map((curve) => curvePath(curve).path)).join("");
    const ways =
      steps.length > MAX_NUMBERED ? [] : [...steps.keys()].filter((index) => steps[index].track[0].length > 2);
    const numbers = [...Map.groupBy(ways, (index) => String(steps[index].track[0][1])).values()].flatMap((indices) =>
      this.#numbers(steps[indices[0]].track[0], indices, made),
    );
    // A numbered way needs no line, which would only cross out its name.
    const lines = [
      svg("path", { d: pathOf(steps.slice(made)), class: "ahead" }),
      svg("path", { d: pathOf(steps.slice(0, made)) }),
    ];
    this.#trail.replaceChildren(...(numbers.length ? numbers : lines));
  }

  /** Rows of step numbers, outside a bow. @type {(bow: Curve, indices: number[], made: number) => SVGElement[]} */
  #numbers([from, [x, y], to], indices, made) {
    const rows = Math.ceil(indices.length / NUMBERS_IN_ROW);
    const [pitch, height] = [NUMBER_SIZE * 1.55, NUMBER_SIZE * 1.2];
    const top = 2 * y < from[1] + to[1] ? y - 50 - rows * height : y + 50;
    const columns = Math.min(NUMBERS_IN_ROW, indices.length);
    const left = x - (columns * pitch) / 2;
    this.#board.include([left, top - 10, columns * pitch, rows * height + 20]);
    return indices.map((index, place) => {
      const at = { x: left + ((place % columns) + 0.5) * pitch, y: top + (Math.floor(place / columns) + 0.8) * height };
      const kind = ["made", "now", "ahead"][Math.sign(index - made) + 1];
      return svg("text", { ...at, class: kind, "font-size": NUMBER_SIZE }, String(index + 1));
    });
  }
}
