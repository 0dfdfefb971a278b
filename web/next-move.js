// The move to make next, large and in words. Pressing it makes the move.

import { button, html, icon } from "./dom.js";

const MAX_LARGE_CHARS = 7;
const DIRECTION_WORDS = [
  "up",
  "down",
  "left",
  "right",
  "up and left",
  "up and right",
  "down and left",
  "down and right",
];

/** The model's own words for a move, or else what the arrow shows. @param {import("./positions.js").Move} move */
function wordsFor({ label, wording, direction, track, grabs, spin }) {
  // The label stands just before the words.
  if (wording !== null) return wording.startsWith(`${label} `) ? wording.slice(label.length + 1) : wording;
  if (spin) return `turn it ${spin[1] > 0 ? "clockwise" : "anticlockwise"}`;
  if (direction !== null) return `move ${DIRECTION_WORDS[direction]}`;
  return track.length ? "follow the arrow" : grabs.length ? "tap where the arrow points" : "";
}

export class NextMove {
  #label = html("strong");
  #words = html("span", { class: "words" });
  #note = html("small");
  element;

  /** @param {() => void} play */
  constructor(play) {
    const text = html("span", {}, html("span", { class: "headline" }, this.#label, this.#words), this.#note);
    this.element = button(text, play, {
      class: "next",
      hidden: true,
      title: "Make this move (Enter)",
      "aria-live": "polite",
    });
    this.element.append(icon("forward"));
  }

  /** @type {(move: import("./positions.js").Move | undefined, note: string) => void} */
  show(move, note) {
    this.element.hidden = !move;
    this.#label.textContent = move?.label ?? "";
    this.#label.classList.toggle("long", this.#label.textContent.length > MAX_LARGE_CHARS);
    this.#words.textContent = move ? wordsFor(move) : "";
    this.#note.textContent = note;
  }
}
