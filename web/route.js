// The route: its moves, each with the model's columns after it, and the whole of it in the puzzle's notation.

import { button, html } from "./dom.js";

/** The moves that are listed on each side of the current one. */
const MAX_STEPS_EACH_SIDE = 150;
const COPIED_MS = 1500;

export class Route {
  #steps = html("div", { class: "steps", tabindex: -1 });
  #notation = html("p", { class: "notation", tabindex: 0 });
  #copy = button("Copy", () => this.#copyNotation(), { title: "Copy the whole route" });
  #written = html("div", { class: "row written", hidden: true }, this.#notation, this.#copy);
  element = html("div", { class: "route" }, this.#written, this.#steps);
  #goTo;

  /** @param {(cursor: number) => void} goTo */
  constructor(goTo) {
    this.#goTo = goTo;
  }

  async #copyNotation() {
    try {
      await navigator.clipboard.writeText(this.#notation.textContent ?? "");
      this.#copy.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(this.#notation);
      this.#copy.textContent = "Selected";
    }
    setTimeout(() => (this.#copy.textContent = "Copy"), COPIED_MS);
  }

  /** @param {import("./game.js").Game} game */
  show({ history, cursor, plan }) {
    this.#written.hidden = !plan;
    const notation = plan ? (plan.notation ?? history.map(({ label }) => label).join(" ")) : "";
    if (this.#notation.textContent !== notation) this.#notation.textContent = notation;
    const first = Math.max(0, cursor - MAX_STEPS_EACH_SIDE);
    const chips = history.slice(first, cursor + MAX_STEPS_EACH_SIDE).map(({ label, wording, columns }, index) => {
      const number = first + index + 1;
      const kind = ["made", "now", "ahead"][Math.sign(number - cursor) + 1];
      const chip = button(label, () => this.#goTo(number), {
        class: kind,
        title: `${number}. ${wording ?? label}`,
        tabindex: -1,
      });
      if (columns) chip.append(html("small", {}, columns));
      return chip;
    });
    this.#steps.replaceChildren(...chips);
    const current = chips[cursor - first - 1];
    this.#steps.scrollTop = current ? current.offsetTop + (current.offsetHeight - this.#steps.clientHeight) / 2 : 0;
  }
}
