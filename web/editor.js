// The editor: a plain textarea, with transparent text, over a highlighted copy of the visible lines.

import { button, html, withCode } from "./dom.js";
import { highlight, openTexts } from "./highlight.js";

/** @typedef {import("./api.js").Mistake} Mistake */

const INDENT = "    ";

export class Editor {
  #textarea = html("textarea", {
    "aria-label": "The model",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
  #highlighted = html("div", { class: "highlighted", "aria-hidden": "true" });
  #gutter = html("div", { class: "gutter", "aria-hidden": "true" });
  #list = html("ul", { class: "mistakes", "aria-label": "Mistakes", "aria-live": "polite" });
  elements = [html("div", { class: "editor" }, this.#highlighted, this.#textarea, this.#gutter), this.#list];
  #lines = [""];
  #openTexts = [false];
  /** By line, from 1. @type {Map<number | undefined, Mistake[]>} */
  #markers = new Map();

  /** @param {(source: string) => void} onEdit */
  constructor(onEdit) {
    this.#textarea.addEventListener("input", () => {
      this.#updateLines();
      onEdit(this.#textarea.value);
    });
    this.#textarea.addEventListener("scroll", () => this.#render());
    // Tab is left to move the focus, so Enter does the indenting.
    this.#textarea.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing && this.#insertIndentedLine()) event.preventDefault();
    });
    new ResizeObserver(() => this.#render()).observe(this.#textarea);
  }

  /** @param {string} source */
  open(source) {
    this.#textarea.value = source;
    this.#textarea.setSelectionRange(0, 0);
    this.#textarea.scrollTo(0, 0);
    this.#updateLines();
  }

  #insertIndentedLine() {
    const before = this.#textarea.value.slice(0, this.#textarea.selectionStart);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const indent = line.slice(0, line.length - line.trimStart().length) + (line.endsWith("{") ? INDENT : "");
    // No other way to insert text keeps the browser's undo.
    return indent !== "" && document.execCommand("insertText", false, `\n${indent}`);
  }

  #updateLines() {
    const lines = this.#textarea.value.split("\n");
    // Until the next check, the markers would be on the wrong lines.
    if (lines.length !== this.#lines.length) this.#markers.clear();
    [this.#lines, this.#openTexts] = [lines, openTexts(lines)];
    this.#render();
  }

  /**
   * @param {Mistake[]} mistakes
   * @param {string} file The model's name. A mistake may also be in a param or a level.
   */
  showMistakes(mistakes, file) {
    this.#markers = Map.groupBy(mistakes, ({ place }) => (place?.file === file ? place.line : undefined));
    const items = mistakes.map(({ message, place, notes, hints }) => {
      const isHere = place?.file === file;
      const where = !place ? "" : place.file === "--set" ? "params" : `${isHere ? "line" : place.file} ${place.line}`;
      const tag = place && isHere ? button(where, () => this.#select(place)) : html("b", {}, where);
      const details = [...notes, ...hints].map((text) => html("p", {}, ...withCode(text)));
      return html("li", {}, tag, ...withCode(message), ...details);
    });
    this.#list.replaceChildren(...items);
    this.#render();
  }

  /** @param {import("./messages.js").Place} place */
  #select(place) {
    const before = this.#lines.slice(0, place.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    const [start, end] = offsetsInLine(this.#lines[place.line - 1] ?? "", place);
    this.#textarea.focus();
    this.#textarea.setSelectionRange(before + start, before + end);
    this.#textarea.scrollTop = place.line * this.#lineHeight() - this.#textarea.clientHeight / 2;
  }

  #lineHeight() {
    return parseFloat(getComputedStyle(this.#textarea).lineHeight) || 1;
  }

  #render() {
    const { scrollTop, scrollLeft, clientHeight } = this.#textarea;
    const height = this.#lineHeight();
    const first = Math.max(0, Math.floor(scrollTop / height) - 1);
    const visible = this.#lines.slice(first, first + Math.ceil(clientHeight / height) + 2);
    const markersOf = (/** @type {number} */ index) => this.#markers.get(first + index + 1) ?? [];
    this.#highlighted.replaceChildren(
      ...visible.map((line, index) => renderLine(line, this.#openTexts[first + index], markersOf(index))),
    );
    const numbers = visible.map((_, index) =>
      html("div", { class: markersOf(index).length > 0 && "has-error" }, String(first + index + 1)),
    );
    this.#gutter.replaceChildren(...numbers);
    this.#highlighted.style.translate = `${-scrollLeft}px ${first * height - scrollTop}px`;
    this.#gutter.style.translate = `0 ${first * height - scrollTop}px`;
  }
}

/**
 * Where a place starts and ends in its line. A place counts code points, and a string counts UTF-16 code units.
 * @param {string} line
 * @param {import("./messages.js").Place} place
 */
function offsetsInLine(line, { column, length }) {
  const characters = [...line];
  return [column - 1, column - 1 + length].map((count) => characters.slice(0, count).join("").length);
}

/**
 * @param {string} line
 * @param {boolean} isInText
 * @param {Mistake[]} mistakes
 */
function renderLine(line, isInText, mistakes) {
  const spans = highlight(line, isInText).tokens.filter(({ text }) => text);
  const parts = spans.map(({ text, kind }) => (kind === "plain" ? text : html("span", { class: kind }, text)));
  const row = html("div", { class: mistakes.length > 0 && "has-error" }, ...parts);
  for (const [start, end] of mistakes.flatMap(({ place }) => (place ? [offsetsInLine(line, place)] : []))) {
    row.prepend(
      html("span", { class: "underlay" }, line.slice(0, start), html("u", {}, line.slice(start, end) || "\u00a0")),
    );
  }
  if (mistakes.length) row.append(html("span", { class: "inline-error" }, mistakes[0].message.replaceAll("`", "")));
  return row;
}
