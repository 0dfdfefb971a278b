// Files that the user opens and saves.

import { LatestRequest, runTask } from "./api.js";
import { button, html, thousands } from "./dom.js";
import { linkTo } from "./links.js";
import { decodeFile } from "./transport.js";

/** @typedef {import("./drafts.js").Draft} Draft */

export class Files {
  #notice;
  #exportRequest = new LatestRequest();

  /** @param {import("./notice.js").Notice} notice Shows progress and errors. */
  constructor(notice) {
    this.#notice = notice;
  }

  /**
   * @param {string} accept
   * @param {(file: string, text: string) => void} onRead
   */
  pick(accept, onRead) {
    const input = html("input", { type: "file", accept });
    input.addEventListener("change", () => {
      for (const file of input.files ?? []) this.read(file, onRead);
    });
    input.click();
  }

  /** A picture of a maze is read as its drawing. @type {(content: Blob, onRead: (file: string, text: string) => void) => void} */
  read(content, onRead) {
    const onError = (/** @type {unknown} */ error) => this.#notice.showError(error);
    if (content instanceof File) decodeFile(content).then((text) => onRead(content.name, text), onError);
    else content.text().then((text) => onRead("", text), onError);
  }

  /** Saves the model with the values of its controls or, if that fails, as it was typed. @param {Draft} draft */
  async saveModel(draft) {
    let source = draft.source;
    try {
      if (draft.levels || Object.keys(draft.params).length) source = await runTask("source", draft);
    } catch (error) {
      this.#notice.show(`The file lacks the values of the controls: ${/** @type {Error} */ (error).message}`);
    }
    download(draft, ".maze", source);
  }

  /** Copies a link to a game. Of a collection, it holds only the chosen level. @type {(draft: Draft, route: number[]) => Promise<void>} */
  async copyLink(draft, route) {
    try {
      const alone = draft.levels ? { source: await runTask("source", draft), params: {}, levels: null, level: 1 } : {};
      const link = await linkTo({ draft: { ...draft, ...alone, file: baseName(draft) }, route });
      const field = html("input", { value: link, readonly: true, "aria-label": "The link" });
      const isCopied = await navigator.clipboard?.writeText(link).then(
        () => true,
        () => false,
      );
      const dismiss = button("Dismiss", () => this.#notice.show(""));
      this.#notice.show(
        isCopied ? "The link is copied." : "Copy this link:",
        html("span", { class: "row" }, field, dismiss),
      );
      field.select();
    } catch (error) {
      this.#notice.showError(error);
    }
  }

  /** @param {Draft} draft */
  async savePage(draft) {
    const [notice, signal] = [this.#notice, this.#exportRequest.start()];
    const cancel = () => {
      this.#exportRequest.cancel();
      notice.show("");
    };
    notice.show("Drawing every state…", button("Cancel", cancel));
    /** @param {import("./game.js").Progress} progress */
    const onProgress = ({ states }) => notice.setText(`Drawing every state: ${thousands(states)}…`);
    try {
      download(draft, ".html", await runTask("page", draft, { signal, onProgress }));
      notice.show("");
    } catch (error) {
      notice.showError(error);
    }
  }
}

/** The name of a draft's file, without its folders. @param {Draft} draft */
export function baseName({ file }) {
  return file.split(/[\\/]/).pop() ?? "";
}

/** @type {(draft: Draft, extension: string, text: BlobPart) => void} */
export function download(draft, extension, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: baseName(draft).replace(/(\.maze)?$/i, extension) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
