// The SVG elements of shapes, and how they get from one position to the next.

import { svg } from "./dom.js";
import { distance } from "./geometry.js";

/**
 * @typedef {import("./positions.js").Shape} Shape
 * @typedef {{shape: Shape, group: SVGGElement, pose: number[]}} Sprite A drag takes its pose away from its shape's.
 */

const ANIMATION_MS = 200;
/** Matching shapes by distance takes quadratic time, so more than this many are matched in order. */
const MAX_COMPARED = 200;

/**
 * For each shape, its sprite in the last position. Identical pieces have no ids, so those that stayed are matched first.
 * @param {Sprite[]} sprites
 * @param {Shape[]} shapes
 */
export function matchSprites(sprites, shapes) {
  /** @type {(Sprite | undefined)[]} */
  const matches = [];
  const unmatchedSprites = new Set(sprites);
  /** @type {((shape: Shape) => string)[]} */
  const groupKeys = [
    ({ statement, appearanceKey, pose }) => `${statement} ${pose.with(2, 0)} ${appearanceKey}`,
    ({ statement, appearance, pose }) => `${statement} ${pose.with(2, 0)} ${appearance.label?.text}`,
    ({ statement, appearanceKey }) => `${statement} ${appearanceKey}`,
    ({ statement }) => `${statement}`,
  ];
  for (const keyOf of groupKeys) {
    const sources = Map.groupBy([...unmatchedSprites].reverse(), ({ shape }) => keyOf(shape));
    const unmatched = [...shapes.keys()].filter((index) => !matches[index]);
    for (const [key, targets] of Map.groupBy(unmatched, (index) => keyOf(shapes[index]))) {
      const candidates = sources.get(key) ?? [];
      // Where pieces vanish, the one that moved has jumped over them: it comes from farthest away.
      const sign = candidates.length > targets.length ? -1 : 1;
      for (const index of targets) {
        const cost = (/** @type {Sprite} */ { shape }) => sign * distance(locationOf(shape), locationOf(shapes[index]));
        if (groupKeys.indexOf(keyOf) > 1 && candidates.length <= MAX_COMPARED)
          candidates.sort((a, b) => cost(b) - cost(a));
        const match = (matches[index] = candidates.pop());
        if (match) unmatchedSprites.delete(match);
      }
    }
  }
  return matches;
}

/** @param {Shape} shape */
export function locationOf({ pose: [x, y, angle, dx, dy] }) {
  const [sine, cosine] = [Math.sin((angle * Math.PI) / 180), Math.cos((angle * Math.PI) / 180)];
  return [x + dx * cosine - dy * sine, y + dx * sine + dy * cosine];
}

/**
 * @param {Shape} shape
 * @param {Sprite | undefined} old
 * @param {boolean} isAnimated
 * @returns {Sprite}
 */
export function placeSprite(shape, old, isAnimated) {
  const group = old?.shape.appearanceKey === shape.appearanceKey ? old.group : createGroup(shape.appearance);
  const [to, before] = [shape.pose, old?.pose ?? shape.pose];
  // Rotate by at most half a turn.
  const from = before.with(2, before[2] + Math.round((to[2] - before[2]) / 360) * 360);
  const hasMoved = String(from) !== String(to);
  if (group === old?.group && !hasMoved) return { shape, group, pose: to };
  /** @type {(element: SVGElement, transform: (pose: number[]) => string) => void} */
  const move = (element, transform) => {
    element.style.transform = transform(to);
    const timing = { duration: ANIMATION_MS, easing: "ease-out" };
    if (isAnimated && hasMoved) element.animate({ transform: [transform(from), transform(to)] }, timing);
  };
  move(group, ([x, y, angle, dx, dy]) => `translate(${x}px,${y}px) rotate(${angle}deg) translate(${dx}px,${dy}px)`);
  const [text, offset] = [group.querySelector("text"), shape.appearance.label?.at];
  if (text && offset) move(text, (pose) => `translate(${offset[0]}px,${offset[1]}px) rotate(${-pose[2]}deg)`);
  return { shape, group, pose: to };
}

/** @param {import("./positions.js").Appearance} appearance */
function createGroup({ path, stroke, colour, edge, opacity, label }) {
  const group = svg("g", { opacity: opacity < 1 && opacity });
  /** @type {(paint: string, width: number | null) => void} */
  const addPath = (paint, width) => {
    const outline = group.appendChild(svg("path", { d: path, fill: "none", "stroke-width": width }));
    outline.style[width === null ? "fill" : "stroke"] = paint;
  };
  if (edge) addPath(...edge);
  if (path) addPath(colour, stroke);
  if (label) {
    const text = group.appendChild(svg("text", { y: label.size * 0.35, "font-size": label.size }, label.text));
    text.style.fill = label.colour;
  }
  return group;
}
