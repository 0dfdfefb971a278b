// The strip at the top of the workbench, for what has no place in a panel.

import { mistakesOf } from "./api.js";
import { button, html, withCode } from "./dom.js";

export class Notice {
  #text = html("span");
  element = html("div", { class: "notice row", role: "alert", hidden: true });

  /**
   * @param {string} text An empty one hides the strip.
   * @param {HTMLElement} control
   */
  tell(text, control = button("Dismiss", () => this.tell(""))) {
    this.reword(text);
    this.element.replaceChildren(this.#text, control);
    this.element.hidden = !text;
  }

  /** Changes the text, and leaves the control alone. @param {string} text */
  reword(text) {
    this.#text.replaceChildren(...withCode(text));
  }

  /** @param {unknown} error */
  tellOf(error) {
    for (const { message, hints } of mistakesOf(error).slice(0, 1)) this.tell([message, ...hints].join("; "));
  }
}
