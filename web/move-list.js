// A button for each available move.

import { button, html, thousands } from "./dom.js";

/**
 * @typedef {import("./deck.js").Move} Move
 * @typedef {object} MoveListener
 * @property {(move: Move) => void} play
 * @property {(move?: Move) => void} point The pointer is over a move, or has left it.
 * @property {() => void} leave No button is left to hold the focus.
 */

const MOST_LISTED = 2000;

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
    const [list, { play, point, leave }] = [this.element, this.#listener];
    const focused = [...list.children].findIndex((child) => child === document.activeElement);
    const buttons = moves.slice(0, MOST_LISTED).map((move, at) => {
      const title = [move.wording, at < 9 && `(${at + 1})`].filter(Boolean).join(" ");
      const element = button(move.label, () => play(move), { class: move === hinted && "hinted", title });
      element.addEventListener("pointerenter", () => point(move));
      element.addEventListener("pointerleave", () => point());
      return element;
    });
    const rest = moves.length > MOST_LISTED ? [`and ${thousands(moves.length - MOST_LISTED)} more`] : [];
    list.replaceChildren(...buttons, ...rest);
    // The list only grows, so that the board holds still.
    list.style.minHeight = `${list.offsetHeight}px`;
    if (focused >= 0 && buttons.length) buttons[Math.min(focused, buttons.length - 1)].focus();
    else if (focused >= 0) leave();
    const lit = hinted && buttons[moves.indexOf(hinted)];
    if (lit) list.scrollTop = lit.offsetTop;
  }

  /** Gives up the room that longer lists took. */
  shrink() {
    this.element.style.minHeight = "";
  }
}
