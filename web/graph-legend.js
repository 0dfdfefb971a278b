// What the colours of the state graph mean.

import { counted, html, thousands } from "./dom.js";
import { cssColour } from "./graph-paint.js";

/**
 * @param {import("./graph.js").Graph} graph
 * @param {string} unit
 */
export function legend({ network: { isToGoal, left, depths, colours, traps, shortest }, traps: isTrap }, unit) {
  /** @type {(kind: string, colour: string, text: string) => HTMLElement} */
  const key = (kind, colour, text) => {
    const swatch = html("i", { class: kind });
    swatch.style.background = colour;
    return html("span", {}, swatch, text);
  };
  /** @type {Map<number, number>} */
  const shades = new Map();
  (isToGoal ? left : depths).forEach(
    (length, state) => length === null || isTrap.has(state) || shades.set(length, colours[state]),
  );
  const lengths = [...shades.keys()].sort((a, b) => a - b);
  const stops = [0, 1, 2, 3, 4].map((at) =>
    cssColour(shades.get(lengths[Math.round(((lengths.length - 1) * at) / 4)]) ?? 0),
  );
  const meaning = `0 to ${thousands(lengths.at(-1) ?? 0)} ${unit} ${isToGoal ? "from a goal" : "from the start"}`;
  return [
    ...(lengths.length ? [key("ramp", `linear-gradient(to right, ${stops})`, meaning)] : []),
    ...(shortest.length ? [key("stroke", "var(--ink)", "shortest")] : []),
    ...(traps.length ? [key("dot", cssColour(colours[traps[0]]), counted(traps.length, ["trap", "traps"]))] : []),
  ];
}
