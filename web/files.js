// Files that the user opens and saves.

import { Latest, ask, textOf } from "./api.js";
import { button, html, thousands } from "./dom.js";

/** @typedef {import("./drafts.js").Draft} Draft */

export class Files {
  #notice;
  #exporting = new Latest();

  /** @param {import("./notice.js").Notice} notice Where progress and failures are told. */
  constructor(notice) {
    this.#notice = notice;
  }

  /**
   * @param {string} accept
   * @param {(file: string, text: string) => void} use
   */
  pick(accept, use) {
    const input = html("input", { type: "file", accept });
    const failed = (/** @type {unknown} */ error) => this.#notice.tellOf(error);
    input.addEventListener("change", () => {
      for (const file of input.files ?? []) textOf(file).then((text) => use(file.name, text), failed);
    });
    input.click();
  }

  /** @param {Draft} draft */
  saveModel(draft) {
    download(draft, ".maze", draft.source);
  }

  /** @param {Draft} draft */
  async savePage(draft) {
    const [notice, signal] = [this.#notice, this.#exporting.begin()];
    const stop = () => {
      this.#exporting.cancel();
      notice.tell("");
    };
    notice.tell("Drawing every state…", button("Cancel", stop));
    /** @param {import("./game.js").Progress} progress */
    const onProgress = ({ states }) => notice.reword(`Drawing every state: ${thousands(states)}…`);
    try {
      download(draft, ".html", await ask("page", draft, { signal, onProgress }));
      notice.tell("");
    } catch (error) {
      notice.tellOf(error);
    }
  }
}

/** The name of a draft's file, without its folders. @param {Draft} draft */
export function baseName({ file }) {
  return file.split(/[\\/]/).pop() ?? "";
}

/** @type {(draft: Draft, extension: string, text: string) => void} */
function download(draft, extension, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: baseName(draft).replace(/(\.maze)?$/i, extension) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
