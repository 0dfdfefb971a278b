// The puzzles that were generated for a model, as pictures. Those that the user keeps survive a reload.

import { Board } from "./board.js";
import { button, html } from "./dom.js";
import { positionAt } from "./positions.js";
import { read, write } from "./storage.js";

/** @typedef {{title: string, text: string, picture: import("./positions.js").PositionTable}} Find */

/** The number is the version of the stored format. */
const PREFIX = "unmaze.finds.1.";

/** Some finds as a file of levels. @param {Find[]} finds */
export function levelsOf(finds) {
  return finds.map(({ title, text }) => `; ${title}\n${text}`).join("\n");
}

export class Finds {
  element = html("div", { class: "finds" });
  /** Those that are shown: the kept ones, and then the others of the last search. @type {Find[]} */
  #shown = [];
  /** Whether the browser has stored the last change to those that are kept. */
  isStored = true;
  #key = "";
  #listener;

  /** @param {{play: (find: Find) => void, changed: () => void}} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** They are read afresh, since another tab may have kept some too. @returns {Find[]} */
  #stored() {
    return read(this.#key) ?? [];
  }

  get kept() {
    const boxes = this.element.querySelectorAll("input");
    return this.#shown.filter((_, index) => boxes[index].checked);
  }

  /** Shows what is kept for a model. @param {string} key */
  open(key) {
    [this.#key, this.isStored] = [PREFIX + key, true];
    this.#show(this.#stored(), []);
  }

  /** Shows new finds, in place of those that were not kept. @param {Find[]} finds */
  add(finds) {
    const { kept } = this;
    const others = finds.filter(({ text }) => !kept.some((old) => old.text === text));
    const before = this.#shown.filter((find) => !kept.includes(find));
    // Drawing the same ones again would take away the focus, or a click that has begun.
    if (JSON.stringify(others) !== JSON.stringify(before)) this.#show(kept, others);
  }

  keepAll() {
    this.#show(this.#shown, []);
    this.#store();
  }

  #store() {
    const elsewhere = this.#stored().filter(({ text }) => !this.#shown.some((find) => find.text === text));
    this.isStored = write(this.#key, [...elsewhere, ...this.kept]) === undefined;
    this.#listener.changed();
  }

  /** @type {(kept: Find[], others: Find[]) => void} */
  #show(kept, others) {
    this.#shown = [...kept, ...others];
    const cards = this.#shown.map((find, index) => {
      const [board, box] = [new Board(), html("input", { type: "checkbox", checked: index < kept.length })];
      board.show(positionAt(find.picture, 0));
      box.addEventListener("change", () => this.#store());
      const actions = html(
        "div",
        { class: "row" },
        html("label", {}, box, "Keep"),
        button("Try", () => this.#listener.play(find)),
      );
      return html("div", { class: "find" }, board.element, html("small", {}, find.title), actions);
    });
    this.element.replaceChildren(...cards);
    this.#listener.changed();
  }
}
