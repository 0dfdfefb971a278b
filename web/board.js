// A position as an SVG. From one position to the next, its shapes slide and turn.

import { around, distance } from "./deck.js";
import { svg } from "./dom.js";

/**
 * @typedef {import("./deck.js").Area} Area
 * @typedef {import("./deck.js").Shape} Shape
 * @typedef {{shape: Shape, group: SVGGElement}} Sprite
 */

const SLIDE_MS = 200;
/** Pairing shapes by distance takes quadratic time, so more than this many are paired in order. */
const MOST_COMPARED = 200;
/** A move that changes more areas than this is not outlined. */
const MOST_OUTLINED = 8;

export class Board {
  #shapes = svg("g");
  #outlines = svg("g", { class: "outlines" });
  element = svg("svg", { class: "scene", "aria-hidden": "true" }, this.#shapes, this.#outlines);
  /** @type {Sprite[]} */
  #sprites = [];
  /** It only grows, so that the picture holds still. @type {Area[]} */
  #stage = [];

  /** Makes the next position appear at once, on a stage of its own. */
  forget() {
    [this.#sprites, this.#stage] = [[], []];
  }

  /** @param {import("./deck.js").Position} position */
  show({ shapes, stage }) {
    this.#stage = [around([...this.#stage, stage])];
    this.element.setAttribute("viewBox", this.#stage[0].join(" "));
    const partners = pair(this.#sprites, shapes);
    const slides = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#sprites = shapes.map((shape, at) => place(shape, partners[at], slides));
    const groups = this.#sprites.map(({ group }) => group);
    const shown = [...this.#shapes.children];
    if (groups.length === shown.length && groups.every((group, at) => group === shown[at])) return;
    this.#shapes.replaceChildren();
    for (const group of groups) this.#shapes.append(group);
  }

  /** Shows what some moves take, and where they put it. @param {import("./deck.js").Move[]} moves */
  outline(moves) {
    /** @type {Map<string, SVGElement>} */
    const outlines = new Map();
    for (const kind of /** @type {const} */ (["drops", "grabs"])) {
      for (const move of moves.filter((move) => move[kind].length && move[kind].length <= MOST_OUTLINED)) {
        const whole = around(move[kind]);
        const isSolid = move[kind].reduce((sum, area) => sum + area[2] * area[3], 1) >= whole[2] * whole[3];
        for (const [x, y, width, height] of isSolid ? [whole] : move[kind]) {
          outlines.set([x, y, width, height].join(), svg("rect", { class: kind, x, y, width, height, rx: 16 }));
        }
      }
    }
    this.#outlines.replaceChildren(...outlines.values());
  }

  /** The point of the scene under the pointer. @param {MouseEvent} event */
  pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
    return [x, y];
  }
}

/**
 * For each shape, the sprite that was the same thing. Alike pieces have no names, so those that stayed go first.
 * @param {Sprite[]} sprites
 * @param {Shape[]} shapes
 */
function pair(sprites, shapes) {
  /** @type {(Sprite | undefined)[]} */
  const partners = [];
  const free = new Set(sprites);
  /** @type {((shape: Shape) => string)[]} */
  const classes = [
    ({ statement, lookKey, pose }) => `${statement} ${pose.with(2, 0)} ${lookKey}`,
    ({ statement, lookKey }) => `${statement} ${lookKey}`,
    ({ statement }) => `${statement}`,
  ];
  for (const classOf of classes) {
    const sources = Map.groupBy([...free].reverse(), ({ shape }) => classOf(shape));
    const unpaired = [...shapes.keys()].filter((at) => !partners[at]);
    for (const [key, targets] of Map.groupBy(unpaired, (at) => classOf(shapes[at]))) {
      const rivals = sources.get(key) ?? [];
      // Where pieces vanish, the one that moved has jumped over them: it comes from farthest away.
      const sign = rivals.length > targets.length ? -1 : 1;
      for (const at of targets) {
        const gap = (/** @type {Sprite} */ { shape }) => sign * distance(spotOf(shape), spotOf(shapes[at]));
        if (classOf !== classes[0] && rivals.length <= MOST_COMPARED) rivals.sort((a, b) => gap(b) - gap(a));
        const partner = (partners[at] = rivals.pop());
        if (partner) free.delete(partner);
      }
    }
  }
  return partners;
}

/** @param {Shape} shape */
function spotOf({ pose: [x, y, turn, across, down] }) {
  const [sine, cosine] = [Math.sin((turn * Math.PI) / 180), Math.cos((turn * Math.PI) / 180)];
  return [x + across * cosine - down * sine, y + across * sine + down * cosine];
}

/**
 * @param {Shape} shape
 * @param {Sprite | undefined} old
 * @param {boolean} slides
 * @returns {Sprite}
 */
function place(shape, old, slides) {
  const group = old?.shape.lookKey === shape.lookKey ? old.group : drawn(shape.look);
  const [now, before] = [shape.pose, old?.shape.pose ?? shape.pose];
  // It turns the short way.
  const then = before.with(2, before[2] + Math.round((now[2] - before[2]) / 360) * 360);
  const hasMoved = String(then) !== String(now);
  if (group === old?.group && !hasMoved) return { shape, group };
  /** @type {(element: SVGElement, transform: (pose: number[]) => string) => void} */
  const move = (element, transform) => {
    element.style.transform = transform(now);
    const timing = { duration: SLIDE_MS, easing: "ease-out" };
    if (slides && hasMoved) element.animate({ transform: [transform(then), transform(now)] }, timing);
  };
  move(
    group,
    ([x, y, turn, across, down]) => `translate(${x}px,${y}px) rotate(${turn}deg) translate(${across}px,${down}px)`,
  );
  const [text, at] = [group.querySelector("text"), shape.look.label?.at];
  if (text && at) move(text, (pose) => `translate(${at[0]}px,${at[1]}px) rotate(${-pose[2]}deg)`);
  return { shape, group };
}

/** @param {import("./deck.js").Look} look */
function drawn({ path, stroke, colour, edge, opacity, label }) {
  const group = svg("g", { opacity: opacity < 1 && opacity });
  /** @type {(paint: string, width: number | null) => void} */
  const trace = (paint, width) => {
    const outline = group.appendChild(svg("path", { d: path, fill: "none", "stroke-width": width }));
    outline.style[width === null ? "fill" : "stroke"] = paint;
  };
  if (edge) trace(...edge);
  if (path) trace(colour, stroke);
  if (label) {
    const text = group.appendChild(svg("text", { y: label.size * 0.35, "font-size": label.size }, label.text));
    text.style.fill = label.colour;
  }
  return group;
}
