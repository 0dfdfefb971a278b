// The palette: a button for each symbol of a legend, and for the tools that are no symbol.

import { button, html, icon, setChildren, svg, updateElement } from "./dom.js";
import { swatchOf } from "./painting-view.js";

/**
 * @typedef {import("./painting.js").BoardForm} BoardForm
 * @typedef {import("./painting.js").Painting} Painting
 * @typedef {{kind: "move"} | {kind: "wall"} | {kind: "symbol", symbol: string} | {kind: "new", group: number}} Tool
 */

/** The first symbol of a group that is not on the board. @type {(form: BoardForm, painting: Painting, group: number) => string | undefined} */
export function unusedSymbol(form, { cells }, group) {
  return form.groups[group]?.brushes.find(({ symbol, isSpare }) => isSpare && !cells.includes(symbol))?.symbol;
}

/** The tool that a board most likely needs first. @type {(form: BoardForm, painting: Painting) => Tool} */
export function firstTool({ groups, blank }, { walls }) {
  const group = groups.findIndex(({ usage }) => usage === "piece");
  if (walls.length) return { kind: "wall" };
  if (group >= 0) return { kind: "new", group };
  if (groups.some(({ usage }) => usage === "token")) return { kind: "move" };
  const brush = groups.flatMap(({ brushes }) => brushes).find(({ symbol, isSpare }) => symbol !== blank && !isSpare);
  return { kind: "symbol", symbol: brush?.symbol ?? blank };
}

export class Palette {
  #typed = html("input", {
    class: "typed",
    placeholder: "other",
    "aria-label": "Another symbol",
    autocapitalize: "off",
    spellcheck: "false",
  });
  #buttons = html("div", { class: "tools" });
  element = html("div", { class: "palette", role: "group", "aria-label": "Palette" }, this.#buttons, this.#typed);
  #choose;
  /** Buttons are reused, so that one which is being pressed is not replaced. @type {Map<string, HTMLElement>} */
  #buttonsByTool = new Map();

  /** @param {(tool: Tool) => void} choose */
  constructor(choose) {
    this.#choose = choose;
    for (const type of ["input", "focus"]) {
      this.#typed.addEventListener(type, () => {
        const symbol = this.#typed.value.replace(/\s/g, "");
        if (symbol) choose({ kind: "symbol", symbol });
      });
    }
  }

  /** @type {(form: BoardForm, painting: Painting, chosen: Tool) => void} */
  show(form, painting, chosen) {
    const [counts, before] = [Map.groupBy(painting.cells, (symbol) => symbol), this.#buttonsByTool];
    this.#buttonsByTool = new Map();
    /** @type {(tool: Tool, name: string, ...content: (Node | string)[]) => HTMLElement} */
    const toolButton = (tool, name, ...content) => {
      const key = JSON.stringify(tool);
      const element = before.get(key) ?? button("", () => this.#choose(tool));
      this.#buttonsByTool.set(key, element);
      element.replaceChildren(...content);
      return updateElement(element, {
        "aria-pressed": String(key === JSON.stringify(chosen)),
        "aria-label": name,
        title: name,
      });
    };
    const buttons = [toolButton({ kind: "move" }, "Move", icon("move"), "move")];
    if (painting.walls.length) buttons.push(toolButton({ kind: "wall" }, "Thin wall", icon("wall"), "thin wall"));
    for (const [group, { meaning, usage, brushes }] of form.groups.entries()) {
      if (unusedSymbol(form, painting, group)) {
        buttons.push(toolButton({ kind: "new", group }, `New: ${meaning}`, icon("plus"), meaning));
      }
      const isShown = (/** @type {typeof brushes[0]} */ { symbol, isSpare }) =>
        !isSpare || counts.has(symbol) || (chosen.kind === "symbol" && chosen.symbol === symbol);
      for (const { symbol } of brushes.filter(isShown)) {
        const picture = svg(
          "svg",
          { class: "scene swatch", viewBox: "-50 -50 100 100", "aria-hidden": "true" },
          swatchOf(form, symbol),
        );
        const count = counts.get(symbol)?.length ?? 0;
        const isAlone = brushes.length === 1;
        const element = toolButton(
          { kind: "symbol", symbol },
          isAlone ? meaning : `${meaning}: ${symbol}`,
          picture,
          isAlone ? meaning : "",
        );
        if (usage === "paint" && symbol !== form.blank) element.append(html("small", {}, String(count)));
        element.classList.toggle("named", isAlone);
        element.classList.toggle("placed", usage === "token" && count > 0);
        buttons.push(element);
      }
    }
    setChildren(this.#buttons, buttons);
    this.#typed.hidden = !form.isOpen;
  }
}
