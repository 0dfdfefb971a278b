// A position as an SVG. From one position to the next, its shapes are animated.

import { setChildren, svg } from "./dom.js";
import { boundingBox, distance } from "./geometry.js";
import { locationOf, matchSprites, placeSprite } from "./sprites.js";

/**
 * @typedef {import("./positions.js").Rect} Rect
 * @typedef {import("./sprites.js").Sprite} Sprite
 */

const NUDGE_PIXELS = 7;
const NUDGE_MS = 240;

function isAnimated() {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

export class Board {
  #shapes = svg("g");
  element = svg("svg", { class: "scene", "aria-hidden": "true" }, this.#shapes);
  /** @type {Sprite[]} */
  #sprites = [];
  /** It only grows, so that the picture does not jump. @type {Rect[]} */
  #viewBox = [];

  get viewBox() {
    return this.#viewBox[0] ?? [0, 0, 0, 0];
  }

  /** Makes the next position appear without animation, in a view box of its own. */
  reset() {
    [this.#sprites, this.#viewBox] = [[], []];
  }

  /** Widens the view to show a rectangle. @param {Rect} rect */
  include(rect) {
    this.#viewBox = [boundingBox([...this.#viewBox, rect])];
    this.element.setAttribute("viewBox", this.#viewBox[0].join(" "));
  }

  /** @param {import("./positions.js").Position} position */
  show({ shapes, viewBox }) {
    this.include(viewBox);
    const [matches, animates] = [matchSprites(this.#sprites, shapes), isAnimated()];
    this.#sprites = shapes.map((shape, index) => placeSprite(shape, matches[index], animates));
    setChildren(
      this.#shapes,
      this.#sprites.map(({ group }) => group),
    );
  }

  /**
   * Holds a piece away from its place, until the next `show`.
   * @param {[number, number[]][]} lifted The statement and the location of each of its shapes.
   * @param {number[]} shift
   */
  lift(lifted, [dx, dy]) {
    for (const [statement, at] of lifted) {
      const isIt = (/** @type {Sprite} */ { shape }) =>
        shape.statement === statement && distance(locationOf(shape), at) < 1;
      const sprite = this.#sprites.findLast(isIt);
      if (!sprite) continue;
      const { pose } = sprite.shape;
      this.#hold(sprite, [pose[0] + dx, pose[1] + dy, ...pose.slice(2)]);
      this.#shapes.append(sprite.group);
    }
  }

  /** Holds what can turn about a centre at another angle. @type {(centre: number[], degrees: number) => void} */
  turn(centre, degrees) {
    const about = this.#sprites.filter(({ shape }) => distance(shape.pose, centre) < 1);
    const turning = new Set(about.filter(({ shape }) => shape.pose[2]).map(({ shape }) => shape.statement));
    for (const sprite of about.filter(({ shape }) => turning.has(shape.statement))) {
      this.#hold(sprite, sprite.shape.pose.with(2, sprite.shape.pose[2] + degrees));
    }
  }

  /** @type {(sprite: Sprite, pose: number[]) => void} */
  #hold(sprite, pose) {
    sprite.pose = placeSprite({ ...sprite.shape, pose }, sprite, false).pose;
  }

  /** Gives a little that way and comes back, to show that nothing moves. @param {number[]} heading */
  nudge(heading) {
    const [x, y] = heading.map((part) => (NUDGE_PIXELS * part) / Math.hypot(...heading));
    if (isAnimated()) this.element.animate({ translate: ["0 0", `${x}px ${y}px`, "0 0"] }, NUDGE_MS);
  }
}
