// The line of moves, with the controls that step along it or play it through.

import { button, dress, html, icon, iconButton } from "./dom.js";

const STEP_MS = 420;
/** The moves that are listed on each side of the present one. */
const REACH = 60;

export class Timeline {
  #restart = iconButton("restart", "Back to the start", () => this.seek(() => 0), "R");
  #undo = iconButton("back", "Undo", () => this.seek((cursor) => cursor - 1), "U");
  #run = iconButton("play", "Play through", () => this.toggle(), "P");
  #redo = iconButton("forward", "Step forward", () => this.seek((cursor) => cursor + 1), "N");
  #slider = html("input", { type: "range", min: 0, "aria-label": "Moves made" });
  #steps = html("div", { class: "steps", tabindex: -1 });
  element = html(
    "div",
    { class: "timeline" },
    html(
      "div",
      { class: "row" },
      html("div", { class: "joined" }, this.#restart, this.#undo, this.#run, this.#redo),
      this.#slider,
    ),
    this.#steps,
  );
  #goTo;
  /** Stands for the present spell of playing through. @type {object | undefined} */
  #spell;
  #isAtEnd = true;
  #isSliding = false;

  /** @param {(where: (cursor: number) => number) => Promise<boolean>} goTo It says whether it got there. */
  constructor(goTo) {
    this.#goTo = goTo;
    this.#slider.addEventListener("input", () => this.#slide());
  }

  /** @param {(cursor: number) => number} where */
  seek(where) {
    this.pause();
    return this.#goTo(where);
  }

  /** A drag gives more places than can be drawn, so only the latest counts. */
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
    if (this.#spell) return this.pause();
    const spell = this.#setSpell({});
    let isGoing = await this.#goTo((cursor) => (this.#isAtEnd ? 0 : cursor + 1));
    while (isGoing && !this.#isAtEnd) {
      await new Promise((resolve) => setTimeout(resolve, STEP_MS));
      isGoing = this.#spell === spell && (await this.#goTo((cursor) => cursor + 1));
    }
    if (this.#spell === spell) this.pause();
  }

  pause() {
    if (this.#spell) this.#setSpell(undefined);
  }

  /** @param {object | undefined} spell */
  #setSpell(spell) {
    const label = spell ? "Pause" : "Play through";
    dress(this.#run, { "aria-label": label, title: `${label} (P)` }).replaceChildren(icon(spell ? "pause" : "play"));
    return (this.#spell = spell);
  }

  /** @param {import("./game.js").Game} game */
  show({ line, cursor }) {
    this.#isAtEnd = cursor === line.length;
    // A button that is truly disabled would lose the keyboard's focus.
    const idle = [cursor === 0, cursor === 0, line.length === 0, this.#isAtEnd];
    for (const [at, control] of [this.#restart, this.#undo, this.#run, this.#redo].entries()) {
      control.setAttribute("aria-disabled", String(idle[at]));
    }
    dress(this.#slider, { max: line.length, disabled: line.length === 0 });
    if (!this.#isSliding) this.#slider.valueAsNumber = cursor;
    const first = Math.max(0, cursor - REACH);
    const chips = line.slice(first, cursor + REACH).map(({ label, wording }, at) => {
      const number = first + at + 1;
      const kind = ["made", "now", "ahead"][Math.sign(number - cursor) + 1];
      const title = `${number}. ${wording ?? label}`;
      return button(label, () => this.seek(() => number), { class: kind, title, tabindex: -1 });
    });
    this.#steps.replaceChildren(...chips);
    const now = chips[cursor - first - 1];
    this.#steps.scrollLeft = now ? now.offsetLeft + (now.offsetWidth - this.#steps.clientWidth) / 2 : 0;
  }
}
