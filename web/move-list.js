// A button for each available move.

import { button, html, thousands } from "./dom.js";

/**
 * @typedef {import("./positions.js").Move} Move
 * @typedef {object} MoveListener
 * @property {(move: Move) => void} play
 * @property {(move?: Move) => void} hover The pointer is over a move, or has left it.
 * @property {() => void} releaseFocus No button is left to hold the focus.
 */

const MAX_LISTED = 2000;

export class MoveList {
  element = html("div", { class: "moves", role: "group", "aria-label": "Available moves" });
  #listener;

  /** @param {MoveListener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /**
   * @param {Move[]} moves
   * @param {Move | undefined} hinted
   */
  show(moves, hinted) {
    const [list, { play, hover, releaseFocus }] = [this.element, this.#listener];
    const focused = [...list.children].findIndex((child) => child === document.activeElement);
    const buttons = moves.slice(0, MAX_LISTED).map((move, index) => {
      const title = [move.wording, index < 9 && `(${index + 1})`].filter(Boolean).join(" ");
      const element = button(move.label, () => play(move), { class: move === hinted && "hinted", title });
      element.addEventListener("pointerenter", () => hover(move));
      element.addEventListener("pointerleave", () => hover());
      return element;
    });
    const rest = moves.length > MAX_LISTED ? [`and ${thousands(moves.length - MAX_LISTED)} more`] : [];
    list.replaceChildren(...buttons, ...rest);
    if (focused >= 0 && buttons.length) buttons[Math.min(focused, buttons.length - 1)].focus();
    else if (focused >= 0) releaseFocus();
    const hintedButton = hinted && buttons[moves.indexOf(hinted)];
    if (hintedButton) list.scrollTop = hintedButton.offsetTop;
  }
}
