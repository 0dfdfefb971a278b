// Dragging, pinching, scrolling and clicking on an element, by mouse or by touch.

import { distance } from "./geometry.js";

/**
 * @typedef {object} PointerListener Pixels count from the element's corner.
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number, pixel: number[]) => void} zoom
 * @property {(pixel: number[]) => void} click
 * @property {(pixel: number[] | undefined) => void} hover
 */

/** A pointer that moves farther than this drags, and does not click. */
const DRAG_THRESHOLD = 4;

/**
 * @param {HTMLElement} element
 * @param {PointerListener} listener
 */
export function trackPointers(element, { pan, zoom, click, hover }) {
  /** Where each pointer that is down was last seen. @type {Map<number, number[]>} */
  const pointers = new Map();
  let dragged = 0;
  const pixelOf = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];
  const scroll = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), pixelOf(event));
  };
  element.addEventListener("wheel", scroll, { passive: false });
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    dragged = pointers.size > 1 ? Infinity : 0;
  });
  element.addEventListener("pointermove", (event) => {
    const [pixel, last] = [pixelOf(event), pointers.get(event.pointerId)];
    if (!last) return hover(pixel);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, pixel);
    dragged += distance(pixel, last);
    if (other) zoom(distance(pixel, other) / Math.max(1, distance(last, other)), other);
    else pan(pixel[0] - last[0], pixel[1] - last[1]);
  });
  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && dragged <= DRAG_THRESHOLD) click(pixelOf(event));
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointerleave", () => hover(undefined));
}
