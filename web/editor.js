// The editor: a plain textarea, with its text unseen, over a coloured copy of the lines that are in view.

import { button, html, withCode } from "./dom.js";
import { highlight, openTexts } from "./highlight.js";

/** @typedef {import("./api.js").Mistake} Mistake */

const INDENT = "    ";

export class Editor {
  #field = html("textarea", {
    "aria-label": "The model",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
  #copy = html("div", { class: "copy", "aria-hidden": "true" });
  #gutter = html("div", { class: "gutter", "aria-hidden": "true" });
  #list = html("ul", { class: "mistakes", "aria-label": "Mistakes", "aria-live": "polite" });
  elements = [html("div", { class: "editor" }, this.#copy, this.#field, this.#gutter), this.#list];
  #lines = [""];
  #openTexts = [false];
  /** By line, from 1. @type {Map<number | undefined, Mistake[]>} */
  #marks = new Map();

  /** @param {(source: string) => void} onEdit */
  constructor(onEdit) {
    this.#field.addEventListener("input", () => {
      this.#read();
      onEdit(this.#field.value);
    });
    this.#field.addEventListener("scroll", () => this.#paint());
    // Tab is left to move the focus, so Enter does the indenting.
    this.#field.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing && this.#breakLine()) event.preventDefault();
    });
    new ResizeObserver(() => this.#paint()).observe(this.#field);
  }

  /** @param {string} source */
  open(source) {
    this.#field.value = source;
    this.#field.setSelectionRange(0, 0);
    this.#field.scrollTo(0, 0);
    this.#read();
  }

  #breakLine() {
    const before = this.#field.value.slice(0, this.#field.selectionStart);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const indent = line.slice(0, line.length - line.trimStart().length) + (line.endsWith("{") ? INDENT : "");
    // No other way to insert text keeps the browser's undo.
    return indent !== "" && document.execCommand("insertText", false, `\n${indent}`);
  }

  #read() {
    const lines = this.#field.value.split("\n");
    // Until the next check, marks would stand on the wrong lines.
    if (lines.length !== this.#lines.length) this.#marks.clear();
    [this.#lines, this.#openTexts] = [lines, openTexts(lines)];
    this.#paint();
  }

  /**
   * @param {Mistake[]} mistakes
   * @param {string} file The model's name. A mistake may also be in a param or a level.
   */
  mark(mistakes, file) {
    this.#marks = Map.groupBy(mistakes, ({ place }) => (place?.file === file ? place.line : undefined));
    const items = mistakes.map(({ message, place, notes, hints }) => {
      const isHere = place?.file === file;
      const where = !place ? "" : place.file === "--set" ? "params" : `${isHere ? "line" : place.file} ${place.line}`;
      const tag = place && isHere ? button(where, () => this.#select(place)) : html("b", {}, where);
      const details = [...notes, ...hints].map((text) => html("p", {}, ...withCode(text)));
      return html("li", {}, tag, ...withCode(message), ...details);
    });
    this.#list.replaceChildren(...items);
    this.#paint();
  }

  /** @param {import("./api.js").Place} place */
  #select(place) {
    const before = this.#lines.slice(0, place.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    const [start, end] = extent(this.#lines[place.line - 1] ?? "", place);
    this.#field.focus();
    this.#field.setSelectionRange(before + start, before + end);
    this.#field.scrollTop = place.line * this.#lineHeight() - this.#field.clientHeight / 2;
  }

  #lineHeight() {
    return parseFloat(getComputedStyle(this.#field).lineHeight) || 1;
  }

  #paint() {
    const { scrollTop, scrollLeft, clientHeight } = this.#field;
    const height = this.#lineHeight();
    const first = Math.max(0, Math.floor(scrollTop / height) - 1);
    const shown = this.#lines.slice(first, first + Math.ceil(clientHeight / height) + 2);
    const marksOf = (/** @type {number} */ at) => this.#marks.get(first + at + 1) ?? [];
    this.#copy.replaceChildren(...shown.map((line, at) => painted(line, this.#openTexts[first + at], marksOf(at))));
    const numbers = shown.map((_, at) =>
      html("div", { class: marksOf(at).length > 0 && "wrong" }, String(first + at + 1)),
    );
    this.#gutter.replaceChildren(...numbers);
    this.#copy.style.translate = `${-scrollLeft}px ${first * height - scrollTop}px`;
    this.#gutter.style.translate = `0 ${first * height - scrollTop}px`;
  }
}

/**
 * Where a place starts and ends in its line. It counts characters, and a string counts halves of some.
 * @param {string} line
 * @param {import("./api.js").Place} place
 */
function extent(line, { column, length }) {
  const characters = [...line];
  return [column - 1, column - 1 + length].map((count) => characters.slice(0, count).join("").length);
}

/**
 * @param {string} line
 * @param {boolean} isInText
 * @param {Mistake[]} mistakes
 */
function painted(line, isInText, mistakes) {
  const spans = highlight(line, isInText).tokens.filter(({ text }) => text);
  const parts = spans.map(({ text, kind }) => (kind === "plain" ? text : html("span", { class: kind }, text)));
  const row = html("div", { class: mistakes.length > 0 && "wrong" }, ...parts);
  for (const [start, end] of mistakes.flatMap(({ place }) => (place ? [extent(line, place)] : []))) {
    row.prepend(
      html("span", { class: "underlay" }, line.slice(0, start), html("u", {}, line.slice(start, end) || "\u00a0")),
    );
  }
  if (mistakes.length) row.append(html("span", { class: "remark" }, mistakes[0].message.replaceAll("`", "")));
  return row;
}
