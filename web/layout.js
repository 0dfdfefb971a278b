// Which panels the workbench shows. It opens on the puzzle, and a tab remembers whether the model's text is open.

import { button } from "./dom.js";
import { read, write } from "./storage.js";

/** The number is the version of the stored format. */
const MODEL_KEY = "unmaze.layout.1.model";

/** @typedef {"play" | "setup" | "design"} Mode */

export class Layout {
  /** @type {Mode} */
  mode = "play";
  isModelOpen = false;
  #modes = {
    play: button("Play", () => this.#onMode("play")),
    setup: button("Set up", () => this.#onMode("setup"), { title: "Paint or paste your own position" }),
  };
  modeButtons = Object.values(this.#modes);
  designButton = button("Design", () => this.#onMode("design"), { title: "Generate puzzles, and make a book of them" });
  modelButton = button("Model", () => this.#toggleModel(), { title: "Show or hide the model's text" });
  #onMode;

  /** @param {(mode: Mode) => void} onMode Called when the user asks for a mode. */
  constructor(onMode) {
    this.#onMode = onMode;
    this.setMode("play");
    this.openModel(read(MODEL_KEY, "sessionStorage") === true);
  }

  /** @param {Mode} mode */
  setMode(mode) {
    document.body.dataset.mode = this.mode = mode;
    for (const [name, control] of Object.entries({ ...this.#modes, design: this.designButton }))
      control.setAttribute("aria-pressed", String(name === mode));
  }

  /** @param {boolean} isOpen */
  openModel(isOpen) {
    this.isModelOpen = document.body.classList.toggle("with-model", isOpen);
    this.modelButton.setAttribute("aria-pressed", String(isOpen));
  }

  #toggleModel() {
    this.openModel(!this.isModelOpen);
    write(MODEL_KEY, this.isModelOpen, "sessionStorage");
  }
}
