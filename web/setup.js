// The panel in which the user enters their own position. It paints a board, or else shows what the params give.

import { placeText } from "./api.js";
import { Board } from "./board.js";
import { button, html, thousands, withCode } from "./dom.js";
import { Painter } from "./painter.js";
import { MAX_CELLS } from "./painting.js";

/**
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {import("./painting.js").BoardForm} BoardForm
 *
 * @typedef {object} SetupListener
 * @property {(changes: (draft: Draft) => Partial<Draft>) => void} change
 * @property {() => void} undo
 * @property {() => void} paste
 * @property {(solves: boolean) => void} done
 */

export class Setup {
  #painter;
  #preview = new Board();
  #previewStage = html("div", { class: "stage preview" }, this.#preview.element);
  #tabs = html("div", { class: "button-group", role: "group", "aria-label": "Boards" });
  #note = html("p", { class: "summary" });
  #problems = html("div", { class: "problems", role: "status" });
  #undo;
  element;
  /** @type {BoardForm[]} */
  #forms = [];
  /** The name of the board that is chosen. */
  #name = "";
  /** @type {string[]} */
  #messages = [];

  /** @param {SetupListener} listener */
  constructor({ change, undo, paste, done }) {
    this.#painter = new Painter((name, painting) =>
      change(({ params }) => ({ params: { ...params, [name]: painting } })),
    );
    this.#undo = button("Undo", undo, { title: "Undo the last change (Ctrl+Z)" });
    const reset = () => change(() => ({ params: {}, levels: null, level: 1 }));
    this.element = html(
      "section",
      { class: "panel setup", "aria-label": "Set up" },
      html(
        "div",
        { class: "bar" },
        this.#tabs,
        html(
          "div",
          { class: "row" },
          button("Paste…", paste, { title: "Read a position from a text, a file or a picture" }),
          button("Reset", reset, { title: "Go back to the model's own position" }),
          this.#undo,
        ),
      ),
      this.#painter.element,
      this.#previewStage,
      this.#note,
      html(
        "div",
        { class: "row verdict" },
        this.#problems,
        button("Play", () => done(false)),
        button("Solve", () => done(true), { class: "primary" }),
      ),
    );
    document.addEventListener("keydown", (event) => {
      const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
      if (
        isUndo &&
        this.element.checkVisibility() &&
        !(/** @type {Element} */ (event.target).matches("input, textarea"))
      )
        undo();
    });
  }

  /** Forgets the boards of the last model. */
  reset() {
    [this.#forms, this.#name] = [[], ""];
    this.#painter.reset();
    this.#painter.element.hidden = this.#previewStage.hidden = this.#tabs.hidden = this.#note.hidden = true;
  }

  /** @param {boolean} canUndo */
  allowUndo(canUndo) {
    this.#undo.setAttribute("aria-disabled", String(!canUndo));
  }

  /** @param {import("./positions.js").Position} start */
  showStart(start) {
    this.#preview.reset();
    this.#preview.show(start);
  }

  /** @type {(forms: BoardForm[], draft: () => Draft) => void} */
  showBoards(forms, draft) {
    this.#forms = forms;
    const form = forms.find(({ name }) => name === this.#name) ?? forms.at(0);
    const stored = form && draft().params[form.name];
    const painting = typeof stored === "object" ? stored : form?.painting;
    const choose = (/** @type {string} */ name) => () => {
      this.#name = name;
      this.showBoards(this.#forms, draft);
    };
    const hadFocus = this.#tabs.contains(document.activeElement);
    const tabs = forms.map(({ name }) => button(name, choose(name), { "aria-pressed": String(name === form?.name) }));
    this.#tabs.replaceChildren(...tabs);
    if (hadFocus && form) tabs[forms.indexOf(form)].focus();
    this.#tabs.hidden = forms.length < 2;
    [this.#painter.element.hidden, this.#previewStage.hidden, this.#note.hidden] = [
      !painting,
      Boolean(painting),
      Boolean(painting),
    ];
    this.#note.textContent = form
      ? `A board of more than ${thousands(MAX_CELLS)} cells is not painted.`
      : "Set the position in the fields.";
    if (form && painting) this.#painter.show(form, painting);
    this.#painter.markFaults(this.#messages);
  }

  /** @param {import("./api.js").Mistake[] | undefined} mistakes None while the draft is being checked. */
  showMistakes(mistakes) {
    this.#problems.classList.toggle("pending", !mistakes);
    if (!mistakes) return;
    this.#messages = mistakes.map(({ message }) => message);
    const lines = mistakes.map((mistake) =>
      html(
        "p",
        { class: "bad" },
        placeText(mistake),
        ...withCode(mistake.message),
        ...mistake.hints.map((hint) => html("small", {}, ...withCode(hint))),
      ),
    );
    this.#problems.replaceChildren(...(lines.length ? lines : [html("p", { class: "good" }, "✓ Ready")]));
    this.#painter.markFaults(this.#messages);
  }
}
