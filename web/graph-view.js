// The state graph's panel: pan, zoom, and a click to jump.
//
// A large graph takes many frames' time to draw. So it is drawn once to a bitmap, which is moved and stretched while
// the camera moves, and drawn again when the camera rests.

import { counted, html, iconButton, thousands } from "./dom.js";
import { legend } from "./graph-legend.js";
import { Painter, rangeOf } from "./graph-paint.js";
import { followPointers } from "./pointers.js";

/** @typedef {import("./graph-paint.js").Camera} Camera */

const REST_MS = 140;
/** A graph with no more lines than this is drawn anew in every frame. */
const FEW_LINES = 1500;
const MARGIN = 44;
/** The most pixels for one move: when the graph is fitted, and ever. */
const FITTED_SCALE = 90;
const MOST_SCALE = 2000;
/** How much a key or a button zooms. */
const ZOOM = 1.6;
const HELP = "The state graph. Arrows pan, + and - zoom, 0 fits, and Enter jumps to the state in the middle.";

export class GraphView {
  #canvas = html("canvas", { tabindex: 0, role: "application", "aria-label": HELP });
  #bitmap = html("canvas");
  #summary = html("span", { class: "summary" });
  #tip = html("span", { class: "tip" });
  #legend = html("div", { class: "legend" });
  element = html(
    "section",
    { class: "panel graph", "aria-label": "State graph" },
    html("div", { class: "bar" }, html("h2", {}, "State graph"), this.#summary),
    html(
      "div",
      { class: "canvas" },
      this.#canvas,
      this.#tip,
      html(
        "div",
        { class: "joined zoom" },
        iconButton("minus", "Zoom out", () => this.#zoom(1 / ZOOM)),
        iconButton("plus", "Zoom in", () => this.#zoom(ZOOM)),
        iconButton("fit", "Fit the graph", () => this.#fit()),
      ),
    ),
    this.#legend,
  );

  /** @type {Painter | undefined} */
  #painter;
  /** @type {Camera} */
  #camera = { x: 0, y: 0, scale: 1 };
  /** The camera that the bitmap was drawn with. @type {Camera | undefined} */
  #drawnWith;
  #leastScale = 0;
  /** Until the user moves the camera, it follows the size of the panel. */
  #isFitted = true;
  /** @type {{trail: number[], current?: number, pointed?: number}} */
  #marks = { trail: [] };
  #frame = 0;
  #rest = 0;
  #jump;

  /** @param {(state: number) => void} jump */
  constructor(jump) {
    this.#jump = jump;
    const canvas = this.#canvas;
    new ResizeObserver(() => (this.#isFitted ? this.#fit() : this.#redraw())).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#redraw());
    followPointers(canvas, {
      pan: (across, down) => this.#pan(across, down),
      zoom: (factor, pixel) => this.#zoom(factor, pixel),
      click: (pixel) => this.#jumpAt(pixel),
      hover: (pixel) => this.#point(pixel && this.#painter?.stateAt(pixel, this.#camera)),
    });
    canvas.addEventListener("keydown", (event) => this.#press(event));
  }

  /** Shows no graph, and says why. @param {string} reason */
  clear(reason) {
    [this.#painter, this.#marks] = [undefined, { trail: [] }];
    [this.#summary.textContent, this.#tip.textContent] = [reason, ""];
    this.#legend.replaceChildren();
    this.#redraw();
  }

  /**
   * @param {import("./graph.js").Graph} graph
   * @param {string} unit
   */
  show(graph, unit) {
    const { isComplete, x, y } = graph.network;
    const [long, short] = [x, y].map(rangeOf).map(([least, most]) => most - least);
    const [width, height] = this.#size();
    this.#painter = new Painter(graph, height > width * 1.1 && long > short * 1.1);
    const states = counted(graph.size, ["state", "states"]);
    this.#summary.textContent = isComplete ? states : `only the nearest ${states}`;
    this.#legend.replaceChildren(...legend(graph, unit));
    this.#fit();
  }

  /** Lights the state at the end of a route, and keeps it in view. @param {number[]} route */
  light(route) {
    if (!this.#painter) return;
    const trail = this.#painter.graph.trail(route);
    const [current, was] = [trail[route.length], this.#marks.current];
    this.#marks = { ...this.#marks, trail, current };
    this.#canvas.dataset.state = String(current);
    this.#point(this.#marks.pointed);
    if (current === undefined || current === was) return;
    const [[x, y], [width, height]] = [this.#painter.place(current, this.#camera), this.#size()];
    if (x < 0 || x > width || y < 0 || y > height) this.#pan(width / 2 - x, height / 2 - y);
  }

  #size() {
    return [this.#canvas.clientWidth, this.#canvas.clientHeight];
  }

  #middle() {
    return this.#size().map((length) => length / 2);
  }

  #fit() {
    this.#isFitted = true;
    if (this.#painter) {
      const [[left, right], [top, bottom]] = [this.#painter.x, this.#painter.y].map(rangeOf);
      const [width, height] = this.#size();
      const room = [width, height].map((length) => Math.max(MARGIN, length - 2 * MARGIN));
      const scale = Math.min(FITTED_SCALE, room[0] / (right - left), room[1] / (bottom - top));
      this.#camera = { x: (width - (left + right) * scale) / 2, y: (height - (top + bottom) * scale) / 2, scale };
      this.#leastScale = scale / 2;
    }
    this.#redraw();
  }

  /** @type {(across: number, down: number) => void} */
  #pan(across, down) {
    this.#camera = { ...this.#camera, x: this.#camera.x + across, y: this.#camera.y + down };
    this.#moved();
  }

  /** @param {number} factor */
  #zoom(factor, [left, top] = this.#middle()) {
    const { x, y, scale } = this.#camera;
    const ratio = Math.max(this.#leastScale, Math.min(MOST_SCALE, scale * factor)) / scale;
    this.#camera = { x: left + (x - left) * ratio, y: top + (y - top) * ratio, scale: scale * ratio };
    this.#moved();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    /** @type {Record<string, (() => void) | undefined>} */
    const commands = {
      ArrowUp: () => this.#pan(0, 20),
      ArrowDown: () => this.#pan(0, -20),
      ArrowLeft: () => this.#pan(20, 0),
      ArrowRight: () => this.#pan(-20, 0),
      "+": () => this.#zoom(ZOOM),
      "=": () => this.#zoom(ZOOM),
      "-": () => this.#zoom(1 / ZOOM),
      0: () => this.#fit(),
      Enter: () => this.#jumpAt(this.#middle()),
    };
    const command = commands[event.key];
    if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    command();
    this.#point(this.#painter?.stateAt(this.#middle(), this.#camera));
  }

  /** @param {number[]} pixel */
  #jumpAt(pixel) {
    const state = this.#painter?.stateAt(pixel, this.#camera);
    if (state !== undefined) this.#jump(state);
  }

  /** @param {number | undefined} state */
  #point(state) {
    const graph = this.#painter?.graph;
    if (!graph) return;
    const left = graph.left(state);
    const ahead = left === undefined ? "" : left === Infinity ? ", a trap" : `, ${thousands(left)} to go`;
    const outside = this.#marks.current === undefined ? "The game has left this part of the graph" : "";
    this.#tip.textContent =
      state === undefined ? outside : `${thousands(graph.network.depths[state])} from the start${ahead}`;
    this.#canvas.classList.toggle("pointing", state !== undefined);
    this.#marks.pointed = state;
    this.#request();
  }

  #moved() {
    this.#isFitted = false;
    if ((this.#painter?.lines.length ?? 0) <= FEW_LINES) return this.#redraw();
    clearTimeout(this.#rest);
    this.#rest = window.setTimeout(() => this.#redraw(), REST_MS);
    this.#request();
  }

  #redraw() {
    this.#drawnWith = undefined;
    this.#request();
  }

  #request() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#paint());
  }

  #paint() {
    const [size, camera, painter] = [this.#size(), this.#camera, this.#painter];
    const pen = blank(this.#canvas, size);
    if (!painter || size.includes(0)) return;
    const { color: ink, backgroundColor: paper } = getComputedStyle(this.#canvas);
    if (!this.#drawnWith) painter.backdrop(blank(this.#bitmap, size), camera, { ink, paper }, size);
    const { x, y, scale } = (this.#drawnWith ??= camera);
    const ratio = camera.scale / scale;
    pen.drawImage(this.#bitmap, camera.x - x * ratio, camera.y - y * ratio, size[0] * ratio, size[1] * ratio);
    painter.overlay(pen, camera, { ink, paper }, this.#marks);
  }
}

/**
 * Clears a canvas, and gives a pen that measures it in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} size
 */
function blank(canvas, size) {
  const [width, height] = size.map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}
