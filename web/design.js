// The panel that generates puzzles like the current one, and makes a book of those that are kept.

import { LatestRequest, mistakesOf, runTask } from "./api.js";
import { button, html, thousands, withCode } from "./dom.js";
import { download } from "./files.js";
import { Finds, levelsOf } from "./finds.js";

/** @typedef {import("./drafts.js").Draft} Draft */

const SEEDS = 1_000_000;

/** @type {(label: string, ...controls: (Node | string)[]) => HTMLElement} */
function labelled(label, ...controls) {
  return html("label", {}, html("span", {}, label), ...controls);
}

/** @param {string[][]} options The value and the text of each. */
function menu(options) {
  return html("select", {}, ...options.map(([value, text]) => html("option", { value }, text)));
}

export class Design {
  #vary = html("input", { placeholder: "board=.#; start=2..45", spellcheck: "false", autocapitalize: "off" });
  #keep = html("input", { type: "number", min: 1, max: 200, value: 12, required: true });
  #easiest = html("input", { type: "number", min: 0, placeholder: "any" });
  #hardest = html("input", { type: "number", min: 0, placeholder: "any" });
  #seconds = html("input", { type: "number", min: 1, max: 3600, value: 10, required: true });
  #symmetric = menu([["", "none"], ...["mirror", "flip", "half-turn", "rotation"].map((kind) => [kind, kind])]);
  #pins = html("input", { placeholder: "a1, border", spellcheck: "false", autocapitalize: "off" });
  #condition = html("input", { value: "count == 1", spellcheck: "false", autocapitalize: "off" });
  #tidy = html("input", { type: "checkbox" });
  #stop = button("Stop", () => this.#request.cancel(), { hidden: true });
  #status = html("p", { class: "summary", role: "status" });
  #title = html("input", { placeholder: "the puzzle's" });
  #paper = menu([
    ["a4", "A4"],
    ["letter", "Letter"],
  ]);
  #keptCount = html("strong", { role: "status" });
  #saveLevels = button("Save levels", () => download(this.#draft(), ".txt", levelsOf(this.#finds.kept)));
  #saveBooks = [
    button("Save PDF", () => this.#saveBook(".pdf", this.#paper.value)),
    button("Save page", () => this.#saveBook(".html", null)),
  ];
  #request = new LatestRequest();
  #finds;
  #draft;
  element;

  /**
   * @param {() => Draft} draft
   * @param {(level: string) => void} play
   */
  constructor(draft, play) {
    this.#draft = draft;
    this.#finds = new Finds({
      play: (find) => play(levelsOf([find])),
      changed: () => this.#showKept(),
    });
    const form = html(
      "form",
      { class: "options" },
      labelled("Vary", this.#vary),
      labelled("How many", this.#keep),
      labelled("Difficulty from", this.#easiest),
      labelled("Difficulty to", this.#hardest),
      labelled("Where", this.#condition),
      labelled("Symmetry", this.#symmetric),
      labelled("Pin", this.#pins),
      labelled("Seconds", this.#seconds),
      labelled("Tidy", this.#tidy),
      html("div", { class: "row" }, html("button", { class: "primary" }, "Generate"), this.#stop),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#generate();
    });
    const keepAll = button("Keep all", () => this.#finds.keepAll());
    const book = html(
      "div",
      { class: "options book" },
      html("div", { class: "row" }, keepAll, this.#keptCount),
      labelled("Title", this.#title),
      labelled("Paper", this.#paper),
      html("div", { class: "row" }, this.#saveLevels, ...this.#saveBooks),
    );
    this.element = html(
      "section",
      { class: "panel design", "aria-label": "Design" },
      form,
      this.#status,
      this.#finds.element,
      book,
    );
  }

  /** Turns to another model. @param {string} key */
  open(key) {
    this.#request.cancel();
    this.#vary.value = this.#status.textContent = "";
    this.#finds.open(key);
  }

  /** Offers the first board to vary, unless something has been typed. @param {import("./params.js").Param[]} params */
  suggest(params) {
    this.#vary.value ||= params.find(({ kind }) => kind === "board")?.name ?? "";
  }

  #showKept() {
    const { length } = this.#finds.kept;
    const warning = this.#finds.isStored ? "" : ", but the browser cannot store them: save the levels before you leave";
    this.#keptCount.textContent = `${thousands(length)} kept${warning}`;
    this.#saveLevels.disabled = length === 0;
    // A book's request would end the one that is running.
    for (const control of this.#saveBooks) control.disabled = length === 0 || !this.#stop.hidden;
  }

  /** Runs one request at a time, and shows how it fails. @type {(doing: string, run: (signal: AbortSignal) => Promise<string>) => Promise<void>} */
  async #run(doing, run) {
    const signal = this.#request.start();
    const end = (/** @type {string} */ text) => {
      this.#status.replaceChildren(...withCode(text));
      this.#stop.hidden = true;
      this.#showKept();
    };
    signal.addEventListener("abort", () => this.#stop.hidden || end("Stopped."));
    [this.#status.textContent, this.#stop.hidden] = [doing, false];
    this.#showKept();
    try {
      end(await run(signal));
    } catch (error) {
      for (const { message, hints } of mistakesOf(error).slice(0, 1)) end([message, ...hints].join("; "));
    }
  }

  #generate() {
    const listed = (/** @type {{value: string}} */ { value }) =>
      value
        .split(";")
        .map((part) => part.trim())
        .filter(Boolean);
    const range = [this.#easiest, this.#hardest].filter(({ value }) => value).map(({ valueAsNumber }) => valueAsNumber);
    const design = {
      vary: listed(this.#vary),
      pins: listed(this.#pins),
      conditions: listed(this.#condition),
      symmetric: listed(this.#symmetric),
      difficulty: range.length ? range : null,
      tidy: this.#tidy.checked,
      keep: this.#keep.valueAsNumber,
      seconds: this.#seconds.valueAsNumber,
      seed: Math.floor(Math.random() * SEEDS),
    };
    this.#run("Generating…", async (signal) => {
      if (range.length === 1) return "Give both ends of the difficulty, or neither for the longest puzzles.";
      const began = performance.now();
      const onProgress = (/** @type {import("./game.js").Progress} */ { tried, finds }) => {
        if (finds) return this.#finds.add(finds);
        const seconds = Math.floor((performance.now() - began) / 1000);
        this.#status.textContent = `Generating: ${thousands(tried)} candidates, ${seconds} of at most ${design.seconds} s`;
      };
      const { finds, summary } = await runTask("generate", this.#draft(), { design, signal, onProgress });
      this.#finds.add(finds);
      return summary;
    });
  }

  /** @type {(extension: string, paper: string | null) => void} */
  #saveBook(extension, paper) {
    const levels = { file: "the kept puzzles", text: levelsOf(this.#finds.kept) };
    const [draft, book] = [
      { ...this.#draft(), params: {}, levels, level: 1 },
      { title: this.#title.value, paper },
    ];
    this.#run("Making the book…", async (signal) => {
      const bytes = atob(await runTask("book", draft, { book, signal }));
      download(
        draft,
        extension,
        Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)),
      );
      return "The book is saved.";
    });
  }
}
