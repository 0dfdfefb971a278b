// Text and files that are pasted or dropped on the page, and a dialog for a phone, where nothing can be dropped.

import { button, html } from "./dom.js";

/** @param {EventTarget | null} target */
function isField(target) {
  return target instanceof Element && target.matches("input, textarea");
}

export class PasteDialog {
  #text = html("textarea", {
    rows: 10,
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    "aria-label": "The position",
  });
  /** @type {HTMLDialogElement} */
  element = html("dialog", { class: "paste", "aria-label": "Paste a position" });

  /**
   * @param {(content: Blob) => void} open A file has a name, and a text has none.
   * @param {() => void} pickFile
   */
  constructor(open, pickFile) {
    const closing = (/** @type {() => void} */ action) => () => {
      this.element.close();
      action();
    };
    const read = () => this.#text.value.trim() && open(new Blob([this.#text.value]));
    this.element.append(
      html("p", {}, "Paste or type a position, or a whole collection. It is read as a file of levels is."),
      this.#text,
      html(
        "div",
        { class: "row" },
        button("Open a file…", closing(pickFile)),
        button("Cancel", () => this.element.close()),
        button("Read it", closing(read), { class: "primary" }),
      ),
    );
    /** @type {(event: Event, data: DataTransfer | null) => void} */
    const take = (event, data) => {
      const [file, text] = [data?.files[0], data?.getData("text/plain")];
      // A field takes text itself. Cells that are copied from a spreadsheet also come as a picture of them.
      if (text?.trim() ? isField(event.target) : !file) return;
      event.preventDefault();
      this.element.close();
      open(file && (event.type === "drop" || !text?.trim() || text === file.name) ? file : new Blob([text ?? ""]));
    };
    document.addEventListener("paste", (event) => take(event, event.clipboardData));
    document.addEventListener("drop", (event) => take(event, event.dataTransfer));
    document.addEventListener("dragover", (event) => isField(event.target) || event.preventDefault());
  }
}
