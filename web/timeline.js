// The controls that step along the history of moves, or play it through.

import { html, icon, iconButton, updateElement } from "./dom.js";

const STEP_MS = 420;

export class Timeline {
  #restart = iconButton("restart", "Back to the start", () => this.seek(() => 0), "R");
  #undo = iconButton("back", "Undo", () => this.seek((cursor) => cursor - 1), "U");
  #play = iconButton("play", "Play through", () => this.toggle(), "P");
  #redo = iconButton("forward", "Step forward", () => this.seek((cursor) => cursor + 1), "N");
  #slider = html("input", { type: "range", min: 0, "aria-label": "Moves made" });
  element = html(
    "div",
    { class: "row timeline" },
    html("div", { class: "button-group" }, this.#restart, this.#undo, this.#play, this.#redo),
    this.#slider,
  );
  #goTo;
  /** A token for the current playback, by which an earlier one knows to stop. @type {object | undefined} */
  #playback;
  #isAtEnd = true;
  #isSliding = false;

  /** @param {(where: (cursor: number) => number) => Promise<boolean>} goTo It resolves to whether it succeeded. */
  constructor(goTo) {
    this.#goTo = goTo;
    this.#slider.addEventListener("input", () => this.#slide());
  }

  /** @param {(cursor: number) => number} where */
  seek(where) {
    this.pause();
    return this.#goTo(where);
  }

  /** A drag fires events faster than positions arrive, so only the latest value counts. */
  async #slide() {
    if (this.#isSliding) return;
    this.#isSliding = true;
    for (let shown; shown !== this.#slider.valueAsNumber;) {
      const wanted = (shown = this.#slider.valueAsNumber);
      await this.seek(() => wanted);
    }
    this.#isSliding = false;
  }

  async toggle() {
    if (this.#playback) return this.pause();
    const playback = this.#setPlayback({});
    let isPlaying = await this.#goTo((cursor) => (this.#isAtEnd ? 0 : cursor + 1));
    while (isPlaying && !this.#isAtEnd) {
      await new Promise((resolve) => setTimeout(resolve, STEP_MS));
      isPlaying = this.#playback === playback && (await this.#goTo((cursor) => cursor + 1));
    }
    if (this.#playback === playback) this.pause();
  }

  pause() {
    if (this.#playback) this.#setPlayback(undefined);
  }

  /** @param {object | undefined} playback */
  #setPlayback(playback) {
    const label = playback ? "Pause" : "Play through";
    updateElement(this.#play, { "aria-label": label, title: `${label} (P)` });
    this.#play.replaceChildren(icon(playback ? "pause" : "play"));
    return (this.#playback = playback);
  }

  /** @param {import("./game.js").Game} game */
  show({ history, cursor }) {
    this.#isAtEnd = cursor === history.length;
    // A button with the `disabled` attribute would lose the keyboard's focus.
    const disabledStates = [cursor === 0, cursor === 0, history.length === 0, this.#isAtEnd];
    for (const [index, control] of [this.#restart, this.#undo, this.#play, this.#redo].entries()) {
      control.setAttribute("aria-disabled", String(disabledStates[index]));
    }
    updateElement(this.#slider, { max: history.length, disabled: history.length === 0 });
    if (!this.#isSliding) this.#slider.valueAsNumber = cursor;
  }
}
