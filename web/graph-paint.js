// Drawing the state graph on a canvas.

/**
 * @typedef {import("./graph.js").Graph} Graph
 * @typedef {{x: number, y: number, scale: number}} Camera Where the graph's origin is, and the pixels of one move.
 * @typedef {{ink: string, paper: string}} Theme
 */

const TURN = 2 * Math.PI;
/** One long path is much slower to draw than many short ones. */
const BATCH = 64;
/** More lines than this are drawn faint, until there is room for them. */
const CROWD = 10_000;
/** More goals than this are not ringed. */
const MOST_RINGED = 40;

export class Painter {
  /**
   * @param {Graph} graph
   * @param {boolean} isUpright Whether to turn the long axis from level to upright.
   */
  constructor(graph, isUpright) {
    const { x, y, colours, targets, shortest, goals } = graph.network;
    this.graph = graph;
    this.x = isUpright ? y : x;
    this.y = isUpright ? x : y;
    this.byColour = Map.groupBy([...colours.keys()].reverse(), (state) => colours[state]);
    const keyOf = (/** @type {number} */ from, /** @type {number} */ to) => from * graph.size + to;
    const joined = new Set(targets.map((to, link) => keyOf(graph.sources[link], to)));
    this.isOneWay = targets.map((to, link) => !joined.has(keyOf(to, graph.sources[link])));
    /** A move and its reverse make one line. */
    this.lines = [...targets.keys()].filter((link) => this.isOneWay[link] || graph.sources[link] < targets[link]);
    const onRoute = new Set([0, ...shortest.map((link) => targets[link])]);
    /** The goals at which shortest solutions end. */
    this.ends = goals.filter((goal) => onRoute.has(goal));
    const [width, height] = [this.x, this.y].map((values) => rangeOf(values)).map(([least, most]) => most - least + 1);
    /** How much of a move's length each state has to itself. */
    this.room = Math.min(1, Math.sqrt((width * height) / graph.size));
  }

  /** The pixels of a state's radius. @param {Camera} camera */
  radius({ scale }) {
    const least = Math.max(0.8, Math.min(2.6, 45 / Math.sqrt(this.graph.size)));
    return Math.max(least, Math.min(11, scale * this.room * 0.2));
  }

  /**
   * @param {number} state
   * @param {Camera} camera
   * @returns {[number, number]}
   */
  place(state, { x, y, scale }) {
    return [x + this.x[state] * scale, y + this.y[state] * scale];
  }

  /**
   * The state nearest to a pixel, if any is near.
   * @param {number[]} pixel
   * @param {Camera} camera
   */
  stateAt([left, top], camera) {
    const [x, y] = [(left - camera.x) / camera.scale, (top - camera.y) / camera.scale];
    let [best, least] = [-1, ((this.radius(camera) + 10) / camera.scale) ** 2];
    for (let state = 0; state < this.graph.size; state++) {
      const gap = (this.x[state] - x) ** 2 + (this.y[state] - y) ** 2;
      if (gap < least) [best, least] = [state, gap];
    }
    return best < 0 ? undefined : best;
  }

  /**
   * What does not change as the game goes on.
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {Theme} theme
   * @param {number[]} size
   */
  backdrop(pen, camera, { ink }, [width, height]) {
    const { network } = this.graph;
    const radius = this.radius(camera);
    // A bit for each side of the canvas that a state lies beyond.
    const beyond = Uint8Array.from(this.x, (_, state) => {
      const [x, y] = this.place(state, camera);
      return +(x < -radius) | (+(x > width + radius) << 1) | (+(y < -radius) << 2) | (+(y > height + radius) << 3);
    });
    const inView = (/** @type {number[]} */ links) =>
      links.filter((link) => !(beyond[this.graph.sources[link]] & beyond[network.targets[link]]));
    [pen.strokeStyle, pen.globalAlpha, pen.lineWidth] = [
      ink,
      radius < 2 && this.lines.length > CROWD ? 0.13 : 0.28,
      Math.min(1.4, Math.max(0.6, radius / 4)),
    ];
    this.#links(pen, camera, inView(this.lines));
    pen.globalAlpha = 1;
    const states = () => {
      for (const [colour, members] of this.byColour) {
        pen.fillStyle = cssColour(colour);
        for (const state of members.filter((state) => !beyond[state])) dot(pen, this.place(state, camera), radius);
      }
    };
    // Where the shortest routes are a thicket, heavy lines would hide all else.
    const thinning = Math.max(0.35, Math.min(1, (3 * (network.left[0] ?? 0)) / Math.max(1, network.shortest.length)));
    if (radius < 2) states();
    pen.lineWidth = Math.max(1.5, radius / 4) * thinning;
    this.#links(pen, camera, inView(network.shortest));
    if (radius >= 2) states();
    pen.lineWidth = 1.5;
    const goals = network.goals.length <= MOST_RINGED ? network.goals : this.ends;
    for (const state of [0, ...goals.slice(0, MOST_RINGED)]) ring(pen, this.place(state, camera), radius + 3);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {number[]} links
   */
  #links(pen, camera, links) {
    const radius = this.radius(camera);
    for (let first = 0; first < links.length; first += BATCH) {
      pen.beginPath();
      for (const link of links.slice(first, first + BATCH)) {
        const [from, to] = [
          this.place(this.graph.sources[link], camera),
          this.place(this.graph.network.targets[link], camera),
        ];
        pen.moveTo(...from);
        pen.lineTo(...to);
        if (radius >= 4 && this.isOneWay[link]) arrowhead(pen, from, to, radius);
      }
      pen.stroke();
    }
  }

  /**
   * The way that the player came, the present state, and the one under the pointer.
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {Theme} theme
   * @param {{trail: number[], current?: number, pointed?: number}} marks
   */
  overlay(pen, camera, theme, { trail, current, pointed }) {
    const radius = this.radius(camera);
    const lit = "#f0602f";
    pen.beginPath();
    for (const state of trail) pen.lineTo(...this.place(state, camera));
    [pen.strokeStyle, pen.lineWidth, pen.lineJoin, pen.lineCap] = [lit, Math.max(2.5, radius / 2.5), "round", "round"];
    pen.stroke();
    const [goal] = this.ends;
    if (goal) tag(pen, this.place(goal, camera), radius, "goal", theme);
    tag(pen, this.place(0, camera), radius, "start", theme);
    if (current !== undefined) {
      const [at, size] = [this.place(current, camera), Math.max(5, radius)];
      /** @type {[string, number][]} */
      const layers = [
        [`${lit}40`, size + 9],
        [theme.paper, size + 2],
        [lit, size],
      ];
      for (const [colour, reach] of layers) {
        pen.fillStyle = colour;
        dot(pen, at, reach);
      }
    }
    [pen.strokeStyle, pen.lineWidth] = [theme.ink, 2];
    if (pointed !== undefined) ring(pen, this.place(pointed, camera), radius + 5);
  }
}

/** The least and the greatest. @param {number[]} values */
export function rangeOf(values) {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** @param {number} colour */
export function cssColour(colour) {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/** @type {(pen: CanvasRenderingContext2D, at: number[], radius: number) => void} */
function dot(pen, [x, y], radius) {
  if (radius < 1.5) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

/** @type {(pen: CanvasRenderingContext2D, at: number[], radius: number) => void} */
function ring(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.stroke();
}

/** @type {(pen: CanvasRenderingContext2D, from: number[], to: number[], radius: number) => void} */
function arrowhead(pen, from, to, radius) {
  const angle = Math.atan2(from[1] - to[1], from[0] - to[0]);
  const [x, y] = [to[0] + Math.cos(angle) * (radius + 1), to[1] + Math.sin(angle) * (radius + 1)];
  for (const side of [-0.45, 0.45]) {
    pen.moveTo(x, y);
    pen.lineTo(x + Math.cos(angle + side) * radius * 0.8, y + Math.sin(angle + side) * radius * 0.8);
  }
}

/** @type {(pen: CanvasRenderingContext2D, at: number[], radius: number, word: string, theme: Theme) => void} */
function tag(pen, [x, y], radius, word, { ink, paper }) {
  const middle = y - Math.max(5, radius) - 17;
  pen.beginPath();
  pen.roundRect(x - 20, middle - 9, 40, 18, 6);
  pen.fillStyle = ink;
  pen.fill();
  [pen.fillStyle, pen.font, pen.textAlign] = [paper, "600 11px system-ui, Helvetica, Arial, sans-serif", "center"];
  pen.fillText(word, x, middle + 3.5);
}
