// One finger or mouse button on a picture, from down to up, in the picture's own units.

import { distance } from "./geometry.js";

/**
 * @typedef {object} Stroke
 * @property {number[][]} path Its points so far.
 * @property {boolean} isTap Whether it has stayed where it began.
 * @property {number} pixel The size of a pixel.
 *
 * @typedef {object} StrokeListener
 * @property {(stroke: Stroke) => void} move Also called as it begins.
 * @property {(stroke: Stroke | undefined) => void} end Without a stroke if the browser has cancelled it.
 */

/** A finger that moves fewer pixels than this taps. */
const TAP_PIXELS = 9;

/**
 * @param {HTMLElement} element
 * @param {SVGSVGElement} picture
 * @param {StrokeListener} listener
 */
export function trackStrokes(element, picture, { move, end }) {
  /** @type {{id: number, matrix: DOMMatrix, stroke: Stroke} | undefined} */
  let current;
  const extend = (/** @type {PointerEvent} */ { pointerId, clientX, clientY }) => {
    if (current?.id !== pointerId) return undefined;
    const [{ stroke }, { x, y }] = [current, new DOMPoint(clientX, clientY).matrixTransform(current.matrix)];
    stroke.path.push([x, y]);
    stroke.isTap &&= distance(stroke.path[0], [x, y]) < TAP_PIXELS * stroke.pixel;
    return stroke;
  };
  element.addEventListener("pointerdown", (event) => {
    const matrix = picture.getScreenCTM()?.inverse();
    if (event.button !== 0 || !event.isPrimary || !matrix) return;
    element.setPointerCapture(event.pointerId);
    current = { id: event.pointerId, matrix, stroke: { path: [], isTap: true, pixel: matrix.a } };
    extend(event);
    move(current.stroke);
  });
  // Otherwise a quick swipe starts a fling, and the browser takes the next tap for the end of that.
  element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  element.addEventListener("pointermove", (event) => {
    const stroke = extend(event);
    if (stroke) move(stroke);
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    element.addEventListener(type, (event) => {
      if (current?.id !== event.pointerId) return;
      const stroke = type === "pointerup" ? extend(event) : undefined;
      current = undefined;
      end(stroke);
    });
  }
}
