// Where this tab stores its draft. If another tab stores its own there, this one goes on in a copy.

import { OPENED, freeName, loadOwn, loadSaved, originalOf, save, saveOwn } from "./drafts.js";
import { baseName } from "./files.js";

/** @typedef {import("./drafts.js").Draft} Draft */

const WARNINGS = {
  full: "The browser has no room to keep this edit. Download the model before you leave.",
  forbidden: "The browser does not let this page keep anything. Download the model before you leave.",
  levels: "The browser has no room to keep the levels, so you will have to open their file again after a reload.",
};

export class TabDraft {
  /** What was stored when this tab last read or wrote it. */
  #seen;

  /** @param {import("./drafts.js").Original} original */
  constructor(original) {
    this.original = original;
    this.#seen = this.#stored();
  }

  /** The draft that this tab last stored, if another tab has since stored its own over it. */
  get overwritten() {
    const [own, stored] = [loadOwn(this.original.key), this.#stored()];
    const isLost = own && stored && ![stored, JSON.stringify(this.original.draft)].includes(JSON.stringify(own));
    return isLost ? own : undefined;
  }

  /**
   * Stores a draft. If that makes a copy, `original` is then the copy.
   * @param {Draft} draft
   * @returns {string | undefined} What the user should be told.
   */
  save(draft) {
    const stored = this.#stored();
    const isNew = stored !== undefined && stored !== this.#seen;
    const isTaken = (isNew || this.overwritten) && stored !== JSON.stringify(draft);
    if (isTaken) {
      const file = freeName(baseName(draft));
      saveOwn(this.original.key, undefined);
      this.original = originalOf(OPENED + file, file, this.original.draft.source);
    }
    const { file } = this.original.draft;
    const trouble = save(this.original, { ...draft, file });
    this.#seen = this.#stored();
    saveOwn(this.original.key, loadSaved(this.original.key)?.draft);
    if (trouble) return WARNINGS[trouble];
    return isTaken ? `Another tab has changed this puzzle. Both are kept: this one is now ${file}.` : undefined;
  }

  #stored() {
    return JSON.stringify(loadSaved(this.original.key)?.draft);
  }
}
